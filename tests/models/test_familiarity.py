import runpy
from pathlib import Path

import numpy as np
import pytest

from phonascope.audio.inspection import inspect
from phonascope.audio.quality import read_checked
from phonascope.audio.sound import Audio
from phonascope.audio.traits import Traits
from phonascope.corpora.svd import Svd
from phonascope.glottal.synthesis import vowel
from phonascope.models.experience import Experience
from phonascope.models.familiarity import Familiarity, kinds_of

decoy = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "decoys.py"))["decoy"]
OF_VOWELS = Familiarity(["tone", "instrument", "noise", "melody", "speech"], None)


@pytest.mark.parametrize("kind", ["tone", "hum", "noise", "bowed note", "melody"])
def test_a_sound_that_is_no_voice_is_objected_to(kind):
    assert all(OF_VOWELS.objection_to(inspect(Audio(decoy(kind, seed), 16000)).traits) for seed in range(10))


def test_most_chords_are_objected_to_before_any_feature_is_computed():
    traits = [inspect(Audio(decoy("chord", seed), 16000)).traits for seed in range(20)]
    assert sum(bool(OF_VOWELS.objection_to(each)) for each in traits) >= 15


def test_an_aphonic_vowel_is_not():
    whisper = vowel(rate=16000, seconds=1.5, f0=150, jitter=0.1, shimmer=0.3, aspiration=20).signal
    assert (
        OF_VOWELS.objection_to(inspect(Audio((whisper / np.abs(whisper).max()).astype(np.float32), 16000)).traits)
        is None
    )


@pytest.mark.parametrize(("task", "kind"), [("a_n", "sustained"), ("phrase", "speech")])
def test_real_recordings_are_of_their_tasks_kind_alone(real_corpora, task, kind):
    recordings = Svd(format="svd", path=str(real_corpora / "svd")).recordings()
    sources = [each.source for each in recordings if each.task == task and not each.problem][::2]
    assert np.mean([kinds_of(inspect(read_checked(source)).traits) == [kind] for source in sources]) >= 0.99


def test_a_sound_that_changes_little_is_no_vowel_if_it_has_intonation():
    held = Traits(change=2.5, relief=6, held_pitch=0.2, fixed_pitch=0.03, wander=10)
    assert kinds_of(held) == ["sustained"] and kinds_of(held._replace(wander=90)) == []


def test_a_task_sex_or_age_outside_the_models_is_a_caution():
    experience = Experience(OF_VOWELS, None, ["a_n"], ["female"], [19, 60], [], [], None)
    assert experience.cautions(task="A_N", sex="female", age=60.5) == []
    assert len(experience.cautions(task="phrase", sex="male", age=8)) == 3
