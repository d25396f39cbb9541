import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from phonascope.metrics.comparisons import holm
from phonascope.metrics.intervals import Estimate, reach_over_folds, resample


def share(correct, speakers):
    weights = resample(speakers, seed=0)
    return Estimate(correct @ weights / weights.sum(axis=0), speakers.max() + 1)


def test_an_unwidened_share_is_close_to_the_binomial_interval():
    expected = stats.binomtest(160, 200).proportion_ci(method="wilson")
    assert share(np.arange(200) < 160, np.arange(200)).interval(1) == pytest.approx(tuple(expected), abs=0.006)


def test_more_recordings_of_the_same_speakers_do_not_narrow_an_interval():
    correct, speakers = np.arange(40) < 30, np.arange(40)
    ninefold = share(correct.repeat(9), speakers.repeat(9))
    assert ninefold.interval(1) == pytest.approx(share(correct, speakers).interval(1))


def test_a_flawless_small_sample_has_a_wide_interval_and_a_tiny_one_has_none():
    low, high = share(np.ones(8), np.arange(8)).interval(1)
    assert low < 0.7 and high == pytest.approx(1)
    assert np.isnan(share(np.ones(2), np.arange(2)).interval(1)).all()


def test_holm_on_a_case_worked_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_the_interval_over_folds_is_students():
    folds = np.array([0.8, 0.85, 0.9, 0.83, 0.88])
    high = stats.ttest_1samp(folds, 0).confidence_interval().high
    assert folds.mean() + reach_over_folds(folds.std(ddof=1), 5) == pytest.approx(high)


def test_intervals_cover_the_performance_on_fresh_speakers():
    simulation = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "interval_coverage.py")
    scenario = simulation["Scenario"](speakers=60, classes=2, effect=1.5, age_gap=8, most_recordings=2, repeats=1)
    covered = simulation["coverage"]({"small": scenario}, trials=15, seed=0)
    plain, widened = covered.mean(axis=1)
    assert plain < widened and widened >= 0.9
