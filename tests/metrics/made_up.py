"""Results folders with made-up scores, laid out as training leaves them."""

import json

import numpy as np
import pandas as pd

from phonascope.spreadsheets import write_csv

LEADING = ["system", "group", "repeat", "fold", "recording", "speaker", "label", "predicted", "score"]


def make_cohort(size=240, *, classes=("healthy", "ill"), age_gap=0.0, seed=0):
    """Patients are `age_gap` years older than controls, on average."""
    random = np.random.default_rng(seed)
    label = np.where(np.arange(size) % 2, 1 + np.arange(size) // 2 % (len(classes) - 1), 0)
    names = np.array(classes)[label]
    return pd.DataFrame(
        {
            "recording": [f"r{row}" for row in range(size)],
            "speaker": [f"s{row}" for row in range(size)],
            "label": names,
            "group": "all",
            "diagnosis": names,
            "sex": random.choice(["female", "male"], size),
            "age": np.round(38 + age_gap * (label > 0) + random.normal(0, 9, size)),
            "date": (np.datetime64("2001-01-01") + random.integers(0, 1500, size)).astype(str),
            "duration": random.uniform(1, 3, size),
            "source_rate": 16000,
            "bandwidth": 8000.0,
            "background": list(random.normal(size=(size, 24))),
            "spectrum": [
                np.append(random.normal(np.arange(16) * (0.5 * index - 3), 3), [np.nan] * 32) for index in label
            ],
        }
    )


def voices(cohort, *, effect=0.0, ageing=0.0, seed=1):
    """A score for each recording: `effect` for a disorder, `ageing` for each decade of age, and unit noise."""
    ill, age = (cohort.label != cohort.label.iloc[0]).to_numpy(), cohort.age.astype(float).fillna(38).to_numpy()
    score = effect * ill + ageing * age / 10 + np.random.default_rng(seed).normal(size=len(cohort))
    return score - score.mean()


def make_results(folder, cohort, scores, *, repeats=1, count=5, only=None, assigned=None, **study):
    """`scores` is by system and recording. `assigned` sets the folds, and `only` those that were run."""
    random, classes = np.random.default_rng(0), list(cohort.label.unique())
    speakers = pd.factorize(cohort.speaker)[0]
    folds = pd.concat(
        cohort[["group", "recording", "speaker", "label"]].assign(
            repeat=repeat, fold=random.permutation(speakers.max() + 1)[speakers] % count
        )
        for repeat in range(repeats)
    )
    folds = folds if assigned is None else folds.assign(fold=assigned)
    folds = folds if only is None else folds[folds.fold.isin(only)]
    predictions = pd.concat(answers(folds, name, score, classes, random) for name, score in scores.items())
    inner = pd.concat(
        cohort.loc[train, ["group", "recording"]].assign(system=name, repeat=repeat, fold=fold, score=score[train])
        for (group, repeat, fold), test in folds.groupby(["group", "repeat", "fold"])
        for train in [((cohort.group == group) & ~cohort.index.isin(test.index)).to_numpy()]
        for name, score in scores.items()
    )
    problems = ["detection", "disorder"] if len(classes) > 2 else ["detection"]
    keys = {"system": list(scores)[-3:], "group": cohort.group.unique(), "problem": problems, "layer": range(13)}
    candidates = pd.MultiIndex.from_product([*keys.values(), [1.0, 10.0], range(2)], names=[*keys, "C", "fold"])
    candidates = candidates.to_frame(index=False).assign(repeat=0, gamma=0.1, feature=lambda table: table.system)
    candidates["balanced_accuracy"] = random.uniform(0.6, 0.7, len(candidates))
    tables = {
        "cohort": cohort,
        "folds": folds[["group", "repeat", "fold", "recording"]],
        "predictions": predictions,
        "inner_scores": inner,
        "candidates": candidates,
        "non_nested": predictions[predictions.system.isin(keys["system"])][[*LEADING, "predicted_disorder"]].assign(
            score=None
        ),
        "non_nested_choices": candidates.drop_duplicates(["system", "group", "problem"]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
    write_csv(folder / "excluded.csv", ["recording", "reason"], [["x1", "too short: 0.2 s"], ["x2", "too short: 0 s"]])
    (folder / "study.json").write_text(json.dumps(describe(cohort, scores, classes) | study))
    return folder


def answers(folds, system, scores, classes, random):
    score = scores[folds.index] + random.normal(0, 0.1, len(folds))
    disorder = np.where(random.random(len(folds)) < 0.4, folds.label, random.choice(classes[1:], len(folds)))
    disorder = np.where(disorder == classes[0], classes[1], disorder)
    chance = 1 / (1 + np.exp(-score))
    return folds.assign(
        system=system,
        predicted=np.where(score > 0, disorder, classes[0]),
        score=score,
        predicted_disorder=disorder if len(classes) > 2 else None,
        above_threshold=score > -0.5,
        **{f"p_{name}": chance / (len(classes) - 1) if index else 1 - chance for index, name in enumerate(classes)},
    )


def describe(cohort, scores, classes):
    return {
        "study": "trial",
        "corpus": "clinic",
        "format": "sheet",
        "task": None,
        "synthetic": False,
        "pauses": True,
        "classes": classes,
        "control": classes[0],
        "split_by": "sex" if cohort.group.nunique() > 1 else None,
        "groups": sorted(cohort.group.unique()),
        "folds": "5 speaker-disjoint folds",
        "cohort": "every recording",
        "test_corpus": None,
        "paper": None,
        "baselines": [name.removeprefix("column:") for name in cohort if name.startswith("column:")],
        "sensitivity": 0.9,
        "prevalence": 0.1,
        "seed": 0,
        "systems": {
            name: {"description": "a made-up score", "hierarchical": True, "features": [name]} for name in scores
        },
        "notes": [],
        "config": {"seed": 0},
        "versions": {"numpy": np.__version__},
        "revisions": {},
        "data_fingerprint": "0123abcd",
    }
