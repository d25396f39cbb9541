import csv

import numpy as np
import pytest

from phonascope.spreadsheets import write_csv


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1+1", "\r=1+1"])
def test_a_formula_stays_text(tmp_path, text):
    write_csv(tmp_path / "a.csv", [text], [[text]])
    assert read(tmp_path / "a.csv") == [[f"'{text}"], [f"'{text}"]]


def test_numbers_and_plain_text_are_unchanged(tmp_path):
    row = [-0.5, np.float32(-1.5), np.int64(-3), None, float("nan"), 'Ödem, "links"\nx', "a=b"]
    write_csv(tmp_path / "a.csv", list("abcdefg"), [row])
    assert read(tmp_path / "a.csv")[1] == ["-0.5", "-1.5", "-3", "", "", 'Ödem, "links"\nx', "a=b"]


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write_csv(tmp_path / "a.csv", ["a"], [[1]])
    with pytest.raises(ZeroDivisionError):
        write_csv(tmp_path / "a.csv", ["a"], ([1 / n] for n in (1, 0)))
    assert [read(path) for path in tmp_path.iterdir()] == [[["a"], ["1"]]]
