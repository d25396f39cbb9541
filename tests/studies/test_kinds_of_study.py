"""Whole studies through Snakemake, on synthetic voices."""

import json

import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, precision_score
from tiny_models import tiny_checkpoint

from phonascope import study_features
from phonascope.models.predict import predict

FOLDS = {"count": 3}


def metric(folder, **where):
    rows = pd.read_csv(folder / "metrics.csv").query(" and ".join(f"{k} == {v!r}" for k, v in where.items()))
    return rows.value.item()


def test_a_split_three_class_study_with_an_encoder(tmp_path, snakemake):
    config = {
        "corpora": {"synthetic": {"speakers": 48, "recordings_per_speaker": 2, "effect": 2}},
        "features": {"wav2vec2_base": {"model": str(tiny_checkpoint(tmp_path / "tiny"))}},
        "folds_per_job": 6,
        "studies": {
            "demo": {
                "systems": ["wav2vec2_base_hier"],
                "split_by": "sex",
                "folds": {"count": 3, "repeats": 2},
                "measures": "glottal_measures",
            }
        },
    }
    output, results = snakemake(tmp_path, config), tmp_path / "results/demo"

    assert "Synthetic voices" in output
    assert str(results / "report.html") in output
    predictions = pd.read_parquet(results / "predictions.parquet")
    assert len(predictions) == 2 * 96
    assert set(predictions.groupby(["repeat", "speaker"]).fold.nunique()) == {1}
    assert predictions.filter(like="p_").sum(axis=1).to_numpy() == pytest.approx(1)
    folds = [own for _, own in predictions.query("group == 'male'").groupby(["repeat", "fold"])]
    where = {"system": "wav2vec2_base_hier", "group": "male", "selection": "nested"}
    expected = {
        ("overall", "balanced_accuracy"): [balanced_accuracy_score(own.label, own.predicted) for own in folds],
        ("detection", "precision_healthy"): [
            precision_score(own.label == "healthy", own.predicted == "healthy", zero_division=0) for own in folds
        ],
    }
    for (problem, name), values in expected.items():
        assert metric(results, **where, problem=problem, metric=name) == pytest.approx(sum(values) / 6, abs=1e-4)
    assert set(pd.read_parquet(results / "candidates.parquet").layer) == {0, 1, 2}
    assert len(pd.read_csv(results / "measures.csv").dropna(subset="naq")) == 96
    assert sorted(model.name for model in (results / "models").iterdir()) == [
        "wav2vec2_base_hier-female",
        "wav2vec2_base_hier-male",
    ]
    card = json.loads((results / "models/wav2vec2_base_hier-male/model.json").read_text())["validation"]
    for name, problem in {"balanced_accuracy": "overall", "auc": "detection"}.items():
        assert card[name] == pytest.approx(metric(results, **where, problem=problem, metric=name), abs=1e-4)
    assert "no pause" not in output
    assert str(tmp_path) not in (results / "report.html").read_text()
    assert "Nothing to be done" in snakemake(tmp_path, config)


def test_a_sweep_applies_its_winner_and_a_model_is_tested_on_another_corpus(tmp_path, snakemake):
    small = {"format": "synthetic", "speakers": 30, "effect": 3}
    sweep = {"corpus": "other", "task": None, "filters": [8, 20], "coefficients": [5, 12], "gaussians": [1, 2]}
    config = {
        "run": ["wideband_sweep", "across"],
        "corpora": {"svd": small, "other": small | {"seed": 1, "speakers": 24}},
        "studies": {
            "wideband_sweep": {"task": None, "systems": ["gmm_8k"], "folds": FOLDS, "sweep": sweep},
            "across": {"corpus": "svd", "systems": ["mfcc_ovr"], "test": {"corpus": "other"}, "same_ids_differ": True},
        },
    }
    assert "share the speakers" in snakemake(tmp_path, config, succeeds=False)
    config["studies"]["wideband_sweep"]["same_ids_differ"] = True
    snakemake(tmp_path, config)

    table = pd.read_csv(tmp_path / "results/wideband_sweep/sweep.csv")
    assert set(zip(table.filters, table.coefficients, strict=True)) == {(8, 5), (8, 8), (20, 5), (20, 12)}
    [winner] = table[table.winner].itertuples()
    assert winner.auc == table.auc.max()
    model = json.loads((tmp_path / "results/wideband_sweep/models/gmm_8k-all/model.json").read_text())
    used = model["features"]["frames_8k"] | model["classifier"]
    assert all(used[key] == getattr(winner, key) for key in ("filters", "coefficients", "gaussians"))
    frames = study_features(tmp_path / "results/wideband_sweep", "frames_8k").frames
    assert {each.shape[1] for each in frames} == {3 * winner.coefficients}
    assert "frames_8k" not in "".join(log.read_text() for log in tmp_path.glob("logs/preprocess_recordings/**/*.log"))

    across = pd.read_parquet(tmp_path / "results/across/predictions.parquet").set_index("recording")
    assert len(across) == 24
    files = sorted((tmp_path / "work/synthetic/other").glob("*.wav"))
    answers = predict(tmp_path / "results/across/models/mfcc_ovr-all", files)
    assert [row["score"] for row in answers] == pytest.approx(list(across.score[[f.stem for f in files]]), abs=1e-5)


def test_the_report_tells_age_from_disorder(tmp_path, snakemake):
    voices = {"aged": {"effect": 0, "age_effect": 2, "age_gap": 22}, "real": {"effect": 2, "age_gap": 0}}
    study = {"systems": ["mfcc_ovo"], "classes": {"healthy": [], "disordered": "*"}, "models": False}
    config = {
        "run": list(voices),
        "corpora": {name: {"format": "synthetic", "speakers": 300, **own} for name, own in voices.items()},
        "studies": {name: study | {"corpus": name} for name in voices},
    }
    snakemake(tmp_path, config)

    for name in voices:
        assert metric(tmp_path / "results" / name, system="mfcc_ovo", problem="detection", metric="auc") > 0.7
        assert ("explained by age" in (tmp_path / "results" / name / "report.html").read_text()) == (name == "aged")


def test_fine_tuning_runs_one_fold(tmp_path, snakemake):
    classifier = {"model": str(tiny_checkpoint(tmp_path / "tiny")), "epochs": 1}
    config = {
        "corpora": {"synthetic": {"speakers": 30}},
        "systems": {"wav2vec2_large_finetuned": {"classifier": classifier}},
        "studies": {"demo": {"systems": ["wav2vec2_large_finetuned"], "folds": {"first": 1}, "models": False}},
    }
    snakemake(tmp_path, config)

    assert len(pd.read_parquet(tmp_path / "results/demo/predictions.parquet").dropna(subset="predicted_disorder")) == 6
    [fit] = json.loads((tmp_path / "results/demo/fits.json").read_text())
    assert [len(stage["epochs"]) for stage in fit["stages"]] == [1, 1]
    assert not list((tmp_path / "work/studies").rglob("scratch/*"))


def test_both_studies_of_the_first_paper_are_planned_without_weights(tmp_path, snakemake, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    config = {"run": ["hierarchical", "finetuned"], "corpora": {"svd": {"format": "synthetic"}}}
    counts = dict(line.split() for line in snakemake(tmp_path, config, "-n").splitlines() if len(line.split()) == 2)
    assert (counts["fetch_encoder"], counts["finetune_folds"], counts["summarise_study"]) == ("3", "40", "2")
    assert "cannot be used" in snakemake(tmp_path, config, "--until", "fetch_encoder", succeeds=False)


def test_upsampled_audio_is_refused_by_name(tmp_path, snakemake):
    config = {"corpora": {"synthetic": {"speakers": 15}}, "studies": {"demo": {"systems": ["gmm_48k"]}}}
    output = snakemake(tmp_path, config, succeeds=False)
    assert "Upsampled audio would fake the answer" in output
    assert "-a_n (8 kHz)" in output
    assert not (tmp_path / "work/studies/demo/folds").exists()
