import zipfile
from datetime import datetime

import openpyxl
import pytest

from phonascope.corpora.avfad import Avfad
from phonascope.corpora.base import Source
from phonascope.errors import PhonascopeError


def read(path):
    return {each.id: each for each in Avfad(format="avfad", path=str(path)).recordings()}


def test_the_documented_layout(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("AVFAD")
    systems = [f"CMVD-I Dimension 1 ({kind} system)" for kind in ("numeric", "word")]
    sheet.append(["File ID", "Visit date", "Visit place", "Age", "Sex ", "Surgery", *systems, "Date of birth"])
    sheet.append(["ZZB", datetime(2015, 3, 4), "HSA ", 61, "F ", 0, 0, "Normal", datetime(1954, 1, 1)])
    sheet.append(["NAN", datetime(2015, 4, 3), "HSA", 40, "M", 1, 1.2, "Vocal Fold Polyp "])
    sheet.append(["ZZC", None, None, 40, "M", 0, None, None])
    (tmp_path / "README").mkdir()
    book.save(tmp_path / "README" / "AVFAD_01_00_00.xlsx")
    for name in ("ZZB/ZZB005.wav", "ZZB/ZZB002.WAV", "ZZC/ZZC005.wav", "ZZD/ZZD005.wav", "x/2015_3_4_HSA_silence.wav"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with zipfile.ZipFile(tmp_path / "part.zip", "w") as archive:
        archive.writestr("NAN/NAN005.wav", b"")

    found = read(tmp_path)
    assert list(found) == ["NAN005", "ZZB002", "ZZB005", "ZZC005", "ZZD005"]
    control, patient = found["ZZB005"], found["NAN005"]
    assert (control.speaker, control.task, control.diagnoses, control.treated) == ("ZZB", "005", ("healthy",), None)
    assert (control.sex, control.age, control.date, control.problem) == ("female", 61, "2015-03-04", None)
    assert control.columns == {"speaker_number": "0", "visit place": "HSA", "bmi": "", "smoking": "", "singing": ""}
    assert (patient.diagnoses, patient.treated) == (("vocal fold polyp",), "surgery")
    assert (patient.source, patient.columns["speaker_number"]) == (
        Source(f"{tmp_path}/part.zip", "NAN/NAN005.wav"),
        "1",
    )
    assert found["ZZC005"].problem.startswith("no label: ")
    assert found["ZZD005"].problem.startswith("not in the table: ")


def test_what_is_lacking_is_named(tmp_path):
    with pytest.raises(PhonascopeError, match="Ask its authors"):
        read(tmp_path / "absent")
    with pytest.raises(PhonascopeError, match="holds no workbook"):
        read(tmp_path)
