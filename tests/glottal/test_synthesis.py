import numpy as np
import pytest
import soundfile
from scipy.signal import lfilter
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from phonascope.corpora.synthetic import Synthetic
from phonascope.errors import PhonascopeError
from phonascope.features.mfcc import Mfcc
from phonascope.glottal.synthesis import PHONATIONS, lf_pulse, vowel


def corpus(path, **settings):
    return Synthetic(format="synthetic", path=path, **settings)


def accuracy_from_mfccs(synthetic):
    synthetic.write_audio()
    mfcc, recordings = Mfcc(type="mfcc"), synthetic.recordings()
    values = [mfcc.extract(mfcc.preprocess(*soundfile.read(each.source.path)))["values"] for each in recordings]
    labels = [each.diagnoses[0] for each in recordings]
    return cross_val_score(make_pipeline(StandardScaler(), SVC()), values, labels).mean()


@pytest.mark.parametrize("name", PHONATIONS)
def test_a_pulse_closes_at_minus_one_and_lets_out_no_net_air(name):
    pulse = lf_pulse(PHONATIONS[name])
    assert pulse[int(PHONATIONS[name].closure * len(pulse))] == pytest.approx(-1, abs=0.01)
    assert abs(pulse.mean()) < 5e-4


def test_the_vowel_is_its_source_through_the_resonators():
    voice = vowel(rate=8000, seconds=0.3, f0=120, formants=(700, 1100, 2400, 3500))
    expected = voice.derivative
    for formant, bandwidth in [(700, 60), (1100, 100), (2400, 120), (3500, 175)]:
        pole = np.exp((2j * formant - bandwidth) * np.pi / 8000)
        denominator = np.poly([pole, pole.conj()])
        expected = lfilter([denominator.sum()], denominator, expected)
    np.testing.assert_allclose(voice.signal[400:], expected[400:], atol=1e-4)


def test_closures_have_the_jitter_that_was_asked_for():
    periods = np.diff(vowel(rate=8000, seconds=10, f0=200, jitter=0.02).closures)
    assert periods.mean() == pytest.approx(40, rel=0.01)
    assert np.abs(np.diff(periods)).mean() / 40 == pytest.approx(0.02, rel=0.06)


def test_listing_writes_nothing_and_balances_classes_and_sexes(tmp_path):
    recordings = corpus(tmp_path / "audio", recordings_per_speaker=2).recordings()
    assert not list(tmp_path.iterdir())
    assert len({each.id for each in recordings}) == 240
    _, counts = np.unique([f"{each.diagnoses} {each.sex}" for each in recordings], return_counts=True)
    assert list(counts) == [40] * 6


def test_a_speaker_depends_on_the_seed_and_not_on_the_size_of_the_corpus(tmp_path):
    sounds = []
    for folder, settings in enumerate([{"speakers": 2}, {"speakers": 5}, {"speakers": 2, "seed": 1}]):
        corpus(tmp_path / str(folder), **settings).write_audio()
        sounds.append((tmp_path / str(folder) / "synthetic00002-1-a_n.wav").read_bytes())
    assert sounds[0] == sounds[1] != sounds[2]


@pytest.mark.parametrize("gap", [0, 15, 35])
def test_patients_are_older_by_the_gap(tmp_path, gap):
    recordings = corpus(tmp_path, speakers=1500, age_gap=gap).recordings()
    ages = np.array([each.age for each in recordings])
    healthy = np.array([each.diagnoses == ("healthy",) for each in recordings])
    assert ages[~healthy].mean() - ages[healthy].mean() == pytest.approx(gap, abs=2)
    assert 19 <= ages.min() < ages.max() <= 60


@pytest.mark.parametrize(
    ("settings", "low", "high"),
    [({}, 0.6, 0.85), ({"effect": 0}, 0.2, 0.45), ({"effect": 0, "age_effect": 2, "age_gap": 30}, 0.5, 0.75)],
)
def test_classes_are_as_audible_as_asked(tmp_path, settings, low, high):
    assert low < accuracy_from_mfccs(corpus(tmp_path, **settings)) < high


def test_extreme_voices_do_not_clip(tmp_path):
    corpus(tmp_path, speakers=30, effect=10, age_effect=10, seconds=0.2, rate=44100).write_audio()
    assert all(0.05 < np.abs(soundfile.read(path)[0]).max() < 0.99 for path in tmp_path.iterdir())


def test_a_missing_folder_is_named():
    with pytest.raises(PhonascopeError, match="needs `path`"):
        corpus(None).recordings()
