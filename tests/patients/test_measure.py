import re

import numpy as np
import pandas as pd
import pytest
import soundfile
from audio.sounds import encode

from phonascope import measure
from phonascope.cli.commands import main
from phonascope.clinical.analysis import analyse
from phonascope.corpora.listed import Listed
from phonascope.glottal.praat import praat_measures
from phonascope.glottal.synthesis import FORMANTS, vowel
from phonascope.patients import drawings
from phonascope.patients.course import Visit, courses, in_known_order
from phonascope.patients.examination import Examination
from phonascope.patients.repeatability import LIMITS

RATE = 44100
MARKUP = "=<img src=x onerror=alert(1)>/../A"


def sung(**options):
    signal = vowel(
        **{"rate": RATE, "seconds": 1.0, "f0": 190, "jitter": 0.004, "shimmer": 0.02, "aspiration": 0.02} | options
    ).signal
    return (0.5 * signal / np.abs(signal).max()).astype(np.float32)


def differences(sound, rate):
    ours, theirs = analyse(sound, rate=rate).values, praat_measures(sound, rate=rate, f0_range=(75, 600))
    ratios = {"f0_hz": "f0_hz", "jitter_percent": "jitter_local_percent", "shimmer_percent": "shimmer_local_percent"}
    return [ours[a] / theirs[b] - 1 for a, b in ratios.items()] + [ours[n] - theirs[n] for n in ("hnr_db", "cpps_db")]


def assert_agree_with_praat(sounds):
    medians = np.nanmedian(np.abs([differences(*each) for each in sounds]), axis=0)
    assert (medians < [0.01, 0.1, 0.1, 1, 0.5]).all(), medians


def test_synthetic_vowels_agree_with_praat():
    assert_agree_with_praat((sung(f0=100 + 35 * n, jitter=0.003 * (n + 1), seed=n), RATE) for n in range(5))


def test_real_vowels_agree_with_praat(real_corpora):
    assert_agree_with_praat(
        soundfile.read(path, dtype="float32") for path in sorted(real_corpora.glob("svd/a_n/*"))[::60]
    )


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    syllables = [sung(seconds=0.2, formants=FORMANTS[name], f0=150 + 9 * n) for n, name in enumerate("aiuaiuai")]
    sounds = {
        "before": sung(jitter=0.03, shimmer=0.1, aspiration=0.5),
        "after": np.pad(sung(), RATE // 2),
        "again": sung(seed=1),
        "whisper": 0.1 * np.random.default_rng(0).standard_normal(RATE),
        "speech": np.concatenate([part * np.hanning(len(part)) for part in syllables]),
    }
    for name, sound in sounds.items():
        soundfile.write(folder / f"{name}.wav", sound, RATE)
    encode(folder / "phone.m4a", sung(), RATE, "aac")
    dates = {"after": "1.3.2024", "before": "15.1.2024", "again": "20.6.2024"}
    rows = [(f"{name}.wav", MARKUP, date, "f", 40) for name, date in dates.items()]
    rows += [(name, "Bo", None, None, None) for name in ("whisper.wav", "speech.wav", "phone.m4a", "absent.wav")]
    pd.DataFrame(rows, columns=["Datei", "Patient", "Datum", "sex", "age"]).to_csv(folder / "s.csv", index=False)
    for n in range(24):
        soundfile.write(folder / f"c{n}.flac", sung(f0=170 + 2 * n, seed=n, seconds=0.5), RATE)
    (folder / "controls.csv").write_text(
        "path,speaker,sex,age\n" + "".join(f"c{n},{n},f,{30 + n}\n" for n in range(24))
    )
    rows = measure(folder / "s.csv", folder / "out", controls=folder / "controls.csv")
    return folder, {row["path"].partition(".")[0]: row for row in rows}


@pytest.mark.parametrize(
    ("name", "empty", "reason", "kept"),
    [
        ("whisper", "jitter_percent", "not periodic", "cpps_db"),
        ("speech", "jitter_percent", "sustained vowel", "f0_hz"),
        ("phone", "naq", "lossy", "jitter_percent"),
        ("again", "noise_floor_db", "no pause", "naq"),
    ],
)
def test_a_measure_that_the_signal_cannot_support_is_empty_with_its_reason(measured, name, empty, reason, kept):
    row = measured[1][name]
    assert row[empty] is None and row[kept] is not None
    assert re.search(f"{empty}[^;]*{reason}", row["empty_because"])


def test_the_page_follows_the_dates_and_calls_only_a_large_step_a_change(measured):
    folder, rows = measured
    page = (folder / "out" / rows["after"]["page"]).read_text()
    verdicts = {
        title: re.findall(r">(higher|lower|no clear change)<", row)
        for title, row in re.findall(r"<tr><td>(\w+)(.*?)</tr>", page, re.DOTALL)
    }
    assert re.findall(r"Since <span>([\d-]+)", page) == ["2024-01-15", "2024-03-01"]
    assert verdicts["Jitter"] == ["lower", "no clear change"] and verdicts["Pitch"] == ["no clear change"] * 2
    assert "(21 speakers)" in page and "audio/wav" not in page
    assert "A range needs the speaker" in (folder / "out" / rows["speech"]["page"]).read_text()


def test_a_browser_shows_the_page_offline_as_text_and_prints_two_sheets_at_most(measured, browser):
    folder, rows = measured
    assert all(re.fullmatch(r"[\w-]+\.(html|csv)", path.name) for path in (folder / "out").iterdir())
    assert f"'{MARKUP}" in (folder / "out/measures.csv").read_text()
    page, trouble = browser.new_page(offline=True), []
    for event in "console", "pageerror", "dialog":
        page.on(event, trouble.append)
    page.goto((folder / "out" / rows["after"]["page"]).as_uri())
    assert page.inner_text("h1") == MARKUP and trouble == []
    assert page.evaluate("document.images.length > 6 && [...document.images].every(image => image.naturalWidth > 0)")
    assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 2


@pytest.mark.parametrize("name", ["measures.csv", "ag.html"])
def test_a_file_of_the_users_is_never_replaced(measured, tmp_path, name):
    command = ["measure", str(measured[0] / "again.wav"), "--name", "{speaker:2}*", "--output", str(tmp_path)]
    assert main(command) == main(command) == 0
    (theirs := tmp_path / name).write_text("mine")
    assert main(command) == 1 and theirs.read_text() == "mine"


@pytest.mark.parametrize(
    "order",
    [("pre", "post"), ("vorher", "2 Wochen", "1 Jahr"), ("T2", "T10"), ("4 weeks pre-op", "1 week pre-op", "post")],
)
def test_visits_are_ordered_by_what_their_names_mean(order):
    examined = [Examination(Listed("", None, None, None, None, {"visit": name}, None)) for name in reversed(order)]
    [visits] = courses(examined).values()
    assert tuple(visit.name for visit in visits) == order and in_known_order(visits)
    assert not in_known_order([Visit("red", []), Visit("blue", [])])


def test_files_of_one_name_in_different_folders_are_different_people(tmp_path):
    for name in "anna", "bert":
        (tmp_path / name / "first/vowel").mkdir(parents=True)
        soundfile.write(tmp_path / name / "first/vowel/a.wav", sung(), RATE)
    rows = measure([tmp_path / "anna", tmp_path / "bert"], tmp_path / "out")
    assert len({row["page"] for row in rows}) == len(list(tmp_path.glob("out/*.html"))) == 2


@pytest.mark.parametrize("sustained", [True, False])
def test_a_steady_course_is_drawn_on_an_axis_as_long_as_the_change_that_counts_for_its_task(sustained):
    visits = [Visit(str(place), [Examination(None, values={"cpps_db": 12 + place / 100})]) for place in range(3)]
    [axes] = drawings.course("cpps_db", visits, None, sustained=sustained).figure.axes
    assert np.ptp(axes.get_ylim()) == pytest.approx(LIMITS[sustained].by_measure["cpps_db"])
