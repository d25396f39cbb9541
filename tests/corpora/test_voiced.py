from collections import Counter

import numpy as np
import pytest
from audio.sounds import voice

from phonascope.audio.quality import read_checked
from phonascope.corpora.voiced import Voiced
from phonascope.errors import PhonascopeError, UnusableRecording

VOICE = voice(rate=8000)


def record(folder, name, diagnosis):
    (VOICE * 2**30 + 1000.0 * 64).astype("<i4").tofile(folder / f"{name}.dat")
    (folder / f"{name}.hea").write_text(f"{name} 1 8000 8000\n{name}.dat 32 {2**30}(64000)/NU 0 0 0 0 0 voice\n")
    info = f"ID\t{name}\r\n\t\r\nAge:\t41\r\nGender:\tF\r\nDiagnosis:\t{diagnosis}\r\nSmoker:\tno\r\n"
    (folder / f"{name}-info.txt").write_text(info)


def read(path):
    return Voiced(format="voiced", path=str(path)).recordings()


def test_records(tmp_path):
    record(tmp_path, "voice012", " Hyperkinetic  dysphonia (Nodule )")
    record(tmp_path, "voice013", "cough")
    record(tmp_path, "voice014", "healthy")
    (tmp_path / "voice014-info.txt").unlink()
    good, unknown, bare = read(tmp_path)
    assert (good.speaker, good.diagnoses, good.sex, good.age) == ("voice012", ("hyperkinetic dysphonia",), "female", 41)
    assert good.columns == {"subtype": "nodule", "speaker_number": "12", "vhi": "", "rsi": "", "smoker": "no"}
    assert good.problem is None
    assert unknown.problem.startswith("no label: 'cough'")
    assert bare.problem.startswith("no label: voice014-info.txt")
    np.testing.assert_array_equal(read_checked(good.source).samples, VOICE)


def test_a_cut_or_missing_signal(tmp_path):
    record(tmp_path, "voice001", "healthy")
    (source,) = (each.source for each in read(tmp_path))
    (tmp_path / "voice001.dat").write_bytes(bytes(400))
    with pytest.raises(UnusableRecording, match=r"^truncated: "):
        read_checked(source)
    (tmp_path / "voice001.dat").unlink()
    with pytest.raises(UnusableRecording, match=r"^missing file: 'voice001\.dat'"):
        read_checked(source)


def test_an_absent_corpus_says_what_to_do(tmp_path):
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(PhonascopeError, match="phonascope fetch voiced"):
            read(path)


def test_real_records(real_corpora):
    recordings = read(real_corpora / "voiced")
    assert Counter(each.problem or each.diagnoses[0] for each in recordings) == {
        "healthy": 6,
        "hyperkinetic dysphonia": 4,
        "hypokinetic dysphonia": 5,
        "reflux laryngitis": 6,
    }
    assert Counter(each.columns["subtype"] for each in recordings)["glottic insufficiency"] == 3
    for each in recordings:
        header = (real_corpora / "voiced" / f"{each.id}.hea").read_text()
        assert f"<age>: {each.age:.0f} <sex>: {each.sex[0].upper()}" in " ".join(header.split())
        stored = np.fromfile(each.source.files()[1], "<i4")
        assert np.corrcoef(read_checked(each.source).samples, stored)[0, 1] > 0.999999
