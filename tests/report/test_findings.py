import html
import re

import numpy as np
import pytest
from metrics.made_up import make_cohort, voices

from phonascope.metrics.stored import Measures
from phonascope.report.findings import elsewhere
from phonascope.report.headline import headline

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def page(folder):
    return html.unescape((folder / "report.html").read_text())


@pytest.mark.parametrize(
    ("size", "age_gap", "effect", "ageing", "finding"),
    [
        (300, 15, 0, 2, "explained by age"),
        (300, 0, 1.5, 0, "hears more than age and sex"),
        (300, 15, 2, 1, "hears more than age and sex"),
        (40, 45, 0, 2, "too few to tell"),
        (40, 45, 3, 0, "too few to tell"),
        (300, 15, 0, 0, "not shown to"),
    ],
)
def test_the_finding_on_age(reported, size, age_gap, effect, ageing, finding):
    cohort = make_cohort(size, age_gap=age_gap)
    folder = reported(cohort, {"ears": voices(cohort, effect=effect, ageing=ageing)})
    for text in page(folder), headline(folder):
        assert finding in text
        assert bool(re.search("(?<!could be )explained by age", text)) == (finding == "explained by age")


def test_sex_is_not_taken_for_age(reported):
    cohort = make_cohort(400)
    female = (cohort.label == "ill") ^ (cohort.index % 5 == 0)
    cohort["sex"] = np.where(female, "female", "male")
    text = page(reported(cohort, {"ears": voices(cohort) + 4 * (female.to_numpy() - 0.5)}))
    assert "is explained by sex." in text and "explained by age" not in text


def test_a_winner_must_beat_every_other_system(reported):
    cohort = make_cohort()
    good, poor = voices(cohort, effect=2), voices(cohort, effect=0.3, seed=2)
    assert "The best system is good." in page(reported(cohort, {"poor": poor, "good": good}))
    text = page(reported(cohort, {"poor": poor, "good": good, "twin": good}))
    assert "No system is shown to be the best." in text and "The best system" not in text


def test_a_telling_background_is_a_finding(reported):
    cohort = make_cohort()
    cohort["background"] = list(np.stack(cohort.background) + (cohort.label == "ill").to_numpy()[:, None])
    assert "1.00 from background noise" in page(reported(cohort, {"ears": voices(cohort, effect=1)}))


def test_patients_alone_get_a_headline_of_recalls(reported):
    cohort = make_cohort(60)
    folder = reported(cohort, {"ears": voices(cohort, effect=9)}, assigned=np.arange(60) % 2, only=[1])
    assert headline(folder).splitlines()[2].split()[1:3] == ["Recall", "of"]
    assert headline(folder).splitlines()[3].split()[:2] == ["ears", "1.000"]


@pytest.mark.parametrize("pauses", [True, False])
def test_background_counts_as_voiceless_only_where_recordings_have_pauses(reported, pauses):
    cohort = make_cohort(200)
    cohort["background"] = [own + 0.35 * (row % 2) for row, own in enumerate(cohort.background)]
    assert ("from background noise" in page(reported(cohort, {"ears": voices(cohort)}, pauses=pauses))) == pauses


def test_a_condition_fails_by_a_lost_rate_and_the_finding_says_which(reported):
    cohort = make_cohort(200)
    folder = reported(cohort, {"ears": voices(cohort, effect=9)})
    assert "works about equally well" in page(folder)
    rates = {"changed": 0.07, "specificity": 0.84, "specificity_as_recorded": 1.0}
    rows = "".join(f"ears,all,phone,48,{metric},{value},,\n" for metric, value in rates.items())
    (folder / "robustness.csv").write_text(f"system,group,condition,recordings,metric,value,low,high\n{rows}")
    finding = elsewhere(Measures(folder), "ears", "all")
    assert finding.warning and "wrongly flags 16 of 100 healthy people, up from 0" in finding.detail
