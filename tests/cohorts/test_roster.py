from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import StratifiedGroupKFold

from phonascope.cohorts import folds
from phonascope.cohorts.eligibility import of_task
from phonascope.cohorts.matching import matched_pairs
from phonascope.cohorts.roster import draw_up
from phonascope.config.study import Study
from phonascope.corpora.base import Recording, Source
from phonascope.errors import PhonascopeError


def corpus(labels=("healthy", "paresis"), count=40, first=0):
    return [
        Recording(f"r{n}", Source(""), str(n), (labels[n % len(labels)],), sex="female", age=20.5 + n % 40)
        for n in range(first, first + count)
    ]


def roster(recordings, test_recordings=(), **settings):
    return draw_up(Study(corpus="c", systems=["s"], **settings), recordings, test_recordings)


def test_each_filter_gives_its_reason():
    plain = corpus()
    changes = {
        "age outside the cohort: 61": {"age": 61.0},
        "age outside the cohort: 18": {"age": 18.9},
        "no age: the study needs it": {"age": None},
        "earlier surgery or therapy: nach OP": {"treated": "nach OP"},
        "other diagnosis: Laryngitis": {"diagnoses": ("Laryngitis",)},
        "several classes: hyper and paresis": {"diagnoses": ("Parese", "Hyper")},
        "conflicting label: 'healthy; Laryngitis' names both health and a disorder": {
            "diagnoses": ("healthy", "Laryngitis")
        },
        "other sex: male": {"sex": "male"},
        None: {"age": 60.9, "diagnoses": ("PARESE", "Laryngitis")},
    }
    odd = [replace(plain[0], id=str(reason), **change) for reason, change in changes.items()]
    entries = roster(
        plain + corpus(["hyper"], 5, 100) + odd,
        cohort={"min_age": 19, "max_age": 60, "untreated": True, "where": {"Sex": "F"}},
        classes={"hyper": [], "paresis": ["Parese"], "healthy": []},
    ).entries
    assert [entry.unwanted or entry.unusable for entry in entries[-len(odd) :]] == list(changes)
    assert entries[-1].label == "paresis"


@pytest.mark.parametrize(
    ("labels", "settings", "classes", "control"),
    [
        (["a", "healthy", "z"], {}, ["healthy", "a", "z"], "healthy"),
        (["dysphonia", "normal"], {}, ["normal", "dysphonia"], "normal"),
        (["hc", "pd"], {}, ["hc", "pd"], "hc"),
        (["Healthy control", "normal", "healthy", "polyp"], {}, ["healthy", "polyp"], "healthy"),
        (["control", "normal", "wohl", "polyp"], {"control": "Wohl"}, ["wohl", "polyp"], "wohl"),
        (["gesund", "polyp"], {"classes": {"healthy": [], "ill": "*"}}, ["healthy", "ill"], "healthy"),
        (["krank", "wohl"], {"control": "Wohl"}, ["wohl", "krank"], "wohl"),
        (["b", "a"], {"no_control": True}, ["a", "b"], None),
        (["a", "healthy", "z"], {"classes": {"ill": "*", "healthy": []}}, ["healthy", "ill"], "healthy"),
    ],
)
def test_the_control_class_comes_first(labels, settings, classes, control):
    found = roster(corpus(labels), **settings)
    assert (found.classes, found.control) == (classes, control)


@pytest.mark.parametrize(
    ("recordings", "settings", "message"),
    [
        (corpus() + corpus(["paresys"], 2, 50), {}, "needs 5 speakers, but 'paresys' has 2"),
        (corpus(["0", "1"]), {}, "none of the classes '0', '1' is known to mean healthy.*--control LABEL"),
        (corpus(), {"cohort": {"exclude": ["r77"]}}, "no recording is called 'r77'"),
        (
            [replace(r, problem="missing file" if n % 2 and n < 16 else None) for n, r in enumerate(corpus(count=80))],
            {},
            "8 of 40 recordings of the class 'paresis'.*--max-loss 0.2",
        ),
        (
            corpus(["healthy", "mtd", "paresis"]),
            {"classes": {"healthy": [], "ill": ["mtd", "parsis"]}},
            "mean 'paresis'",
        ),
        (corpus(["healthy"]), {}, "only the class 'healthy'"),
        (corpus(), {"split_by": "site"}, "no values in a column 'site'"),
        (corpus(), {"baselines": ["sexx"]}, "did you mean 'sex'"),
        (corpus(), {"cohort": {"min_age": 90}}, r"no recording is left \(40 age outside"),
        (corpus(), {"control": "healty"}, "did you mean 'healthy'"),
        (corpus(count=10) + [replace(r, problem="no label: x") for r in corpus(first=10)], {}, "40 of 50 recordings"),
        ([replace(r, speaker=f"P{r.speaker}") for r in corpus()], {"folds": {"by": "speaker_number"}}, "'P0'"),
        (
            [replace(r, speaker=str(n // 2), columns={"part": str(n % 3)}) for n, r in enumerate(corpus())],
            {"folds": {"column": "part"}},
            "the speaker '0' is in the folds '0' and '1'",
        ),
    ],
)
def test_a_study_that_cannot_work_stops_with_the_cause(recordings, settings, message):
    with pytest.raises(PhonascopeError, match=message):
        roster(recordings, **settings)


def test_a_row_without_a_task_is_excluded_unless_the_corpus_names_none():
    study = Study(corpus="c", systems=["s"], task="A_N")
    tasks = [replace(own, task=task) for own, task in zip(corpus(count=3), ["a_n", "phrase", None], strict=True)]
    assert [(own.id, own.problem) for own in of_task(tasks, study)] == [
        ("r0", None),
        ("r2", "no task: the study needs it"),
    ]
    assert of_task(corpus(), study) == corpus()
    with pytest.raises(PhonascopeError, match="no task 'A_N'; choose from phrase"):
        of_task(tasks[1:], study)


def test_two_corpora_may_share_no_speaker():
    with pytest.raises(PhonascopeError, match="share the speakers 38, 39"):
        roster(corpus(), corpus(first=38), test={"corpus": "other"})
    assert roster(corpus(), corpus(), test={"corpus": "other"}, same_ids_differ=True).fold_ids == [(0, 0)]


@pytest.mark.parametrize("seed", range(10))
def test_outer_folds_are_speaker_disjoint_and_scikit_learns(seed):
    random = np.random.default_rng(seed)
    numbers = random.integers(1, 120, 150)
    recordings = [replace(r, speaker=str(n)) for r, n in zip(corpus(count=150), numbers, strict=True)]
    planned = roster(recordings, folds={"count": 5, "repeats": 2})
    tested = folds.tested_rows(planned.entries, planned.entries, planned.folds, seed=0)

    labels = [entry.label for entry in planned.entries]
    for repeat in range(2):
        theirs = StratifiedGroupKFold(5, shuffle=True, random_state=repeat).split(labels, labels, numbers)
        assert [tested[repeat, fold] for fold in range(5)] == [test.tolist() for _, test in theirs]
    assert all(set(numbers[test]).isdisjoint(np.delete(numbers, test)) for test in tested.values())


def test_given_folds(tmp_path):
    (tmp_path / "folds.csv").write_text("Speaker;Fold\n" + "".join(f"{n};{9 + n // 20}\n" for n in range(39)))
    by_number = roster(corpus(), folds={"by": "speaker_number"})
    by_file = roster(corpus(), folds={"file": str(tmp_path / "folds.csv")})

    assert folds.tested_rows(by_number.entries, by_number.entries, by_number.folds, 0)[0, 3] == list(range(3, 40, 5))
    expected = {(0, 0): list(range(20)), (0, 1): list(range(20, 39))}
    assert folds.tested_rows(by_file.entries, by_file.entries, by_file.folds, 0) == expected
    assert by_file.entries[39].unusable.startswith("no fold")


@pytest.mark.parametrize("seed", range(5))
def test_matched_pairs_remove_the_difference_in_age(seed):
    random = np.random.default_rng(seed)
    recordings = [
        replace(r, age=float(random.normal(30 if n % 2 == 0 else 50, 10)), sex=random.choice(["female", "male"]))
        for n, r in enumerate(corpus(count=600))
    ]
    entries = roster(recordings).entries
    paired = matched_pairs(entries, control="healthy", years=3)
    for sex in ("female", "male"):
        controls, patients = (
            np.sort([e.age for e in entries if e.recording in paired and (e.sex, e.label) == (sex, label)])
            for label in ("healthy", "paresis")
        )
        assert len(controls) == len(patients) > 30
        assert np.abs(patients - controls).max() <= 3
        assert abs(patients.mean() - controls.mean()) < 0.6


@pytest.mark.parametrize(
    ("counts", "classes"),
    [
        ({"polyp": 9, "cyst": 6}, {"polyp": 9, "cyst": 6}),
        ({"polyp": 9, "cyst": 3, "sulcus": 2}, {"polyp": 9, "other disorders": 5}),
        ({"polyp": 9, "cyst": 6, "sulcus": 1}, {"polyp": 9, "other disorders": 7}),
        ({"polyp": 9, "cyst": 1}, {"disordered": 10}),
        ({"a": 2, "b": 2, "c": 2}, {"disordered": 6}),
        ({"polyp": 9, "cyst": 6, "polyp; reflux": 2}, {"polyp": 11, "cyst": 6}),
    ],
)
def test_rare_diagnoses_are_pooled(counts, classes):
    labels = [label for label, count in ({"healthy": 8} | counts).items() for _ in range(count)]
    recordings = [replace(r, diagnoses=tuple(r.diagnoses[0].split("; "))) for r in corpus(labels, len(labels))]
    assert Counter(entry.label for entry in roster(recordings, pool_rare=True).entries) == {"healthy": 8} | classes


@pytest.mark.parametrize("spellings", [("P007", "P7"), ("Müller, Anna", "anna muller"), ("p-12", "P 12"), ("8", "8.0")])
def test_spellings_of_an_id_never_lie_on_two_sides_of_a_fold(spellings):
    recordings = [replace(r, speaker=spellings[n // 2] if n in (0, 2) else f"s{n}") for n, r in enumerate(corpus())]
    planned = roster(recordings, folds={"repeats": 10})
    tested = folds.tested_rows(planned.entries, planned.entries, planned.folds, seed=0)
    assert all((0 in rows) == (2 in rows) for rows in tested.values())


def test_a_filter_takes_an_age_as_it_is_typed():
    people = [replace(each, age=30.0 + (int(each.speaker) >= 30)) for each in corpus()]
    assert sum(not entry.unwanted for entry in roster(people, cohort={"where": {"age": ["30"]}}).entries) == 30


def rated(count):
    return [replace(each, source=Source(each.id), columns={"vhi": f"{each.age}"}) for each in corpus(count=count)]


def test_a_recording_with_two_ratings_is_refused():
    people = rated(40)
    with pytest.raises(PhonascopeError, match="another vhi"):
        roster([*people, replace(people[0], id="again", columns={"vhi": "3"})], target="vhi")


def test_a_few_ratings_are_dealt_into_every_fold():
    planned = roster(rated(12), target="vhi")
    tested = folds.tested_rows(planned.entries, planned.entries, planned.folds, 0)
    assert all(tested.values()) and sorted(row for rows in tested.values() for row in rows) == list(range(12))
