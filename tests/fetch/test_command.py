from pathlib import Path

import pytest

from phonascope.cli.commands import main


@pytest.mark.parametrize(
    ("options", "diagnoses"),
    [
        ([], None),
        (["--study", "wideband"], None),
        (["--study", "hierarchical"], ["healthy", "Hyperfunktionelle Dysphonie", "Rekurrensparese"]),
        (["--diagnosis", "healthy", "--diagnosis", "Laryngitis"], ["healthy", "Laryngitis"]),
    ],
)
def test_fetch_asks_only_for_the_archives_needed(monkeypatch, options, diagnoses):
    asked = []
    monkeypatch.setattr("phonascope.fetch.svd.fetch_svd", lambda folder, diagnoses: asked.append((folder, diagnoses)))
    assert main(["fetch", "svd", *options]) == 0
    assert asked == [(Path("data/svd"), diagnoses)]


def test_an_option_of_svds_is_refused_for_another_corpus(tmp_path, capsys):
    assert main(["fetch", "example", "--output", str(tmp_path), "--study", "wideband"]) == 1
    assert "parts of svd" in capsys.readouterr().err and not list(tmp_path.iterdir())
