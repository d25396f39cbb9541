import itertools
import tracemalloc

import numpy as np
import pytest
import soundfile
import soxr
from scipy.signal import find_peaks, lfilter

from phonascope.audio.preprocess import Preprocessing
from phonascope.errors import PhonascopeError
from phonascope.glottal.pulses import pulse_shapes
from phonascope.glottal.qcp import qcp
from phonascope.glottal.synthesis import FORMANTS, PHONATIONS, vowel

RATE = 16000
NOISE = np.random.default_rng(0).standard_normal(RATE)


def median_shapes(derivative, cycles):
    return {name: np.median(values) for name, values in pulse_shapes(derivative, cycles, rate=RATE).items()}


def timing_errors(found, true):
    """For each true closure, the nearest found one's lateness in samples."""
    lateness = found[:, None] - true
    return lateness[np.abs(lateness).argmin(axis=0), np.arange(len(true))]


@pytest.fixture(scope="module")
def unseen_vowels():
    """The settings were chosen on /a/, /e/ and /i/ at 100, 140, 200 and 258 Hz, with no jitter. These differ."""
    rng = np.random.default_rng(2023)
    cases = []
    for phonation, name, _ in itertools.product(PHONATIONS.values(), ["o", "u", "ae"], range(10)):
        f0, polarity = rng.uniform(100, 300), rng.choice([-1, 1])
        formants = np.array(FORMANTS[name]) * rng.uniform(0.92, 1.15) * rng.uniform(0.95, 1.05, 4)
        voice = vowel(
            rate=RATE,
            seconds=0.4,
            f0=f0,
            phonation=phonation,
            formants=formants,
            jitter=0.003,
            shimmer=0.02,
            seed=rng.integers(2**32),
        )
        noisy = voice.signal + 10 ** (-30 / 20) * voice.signal.std() * rng.standard_normal(len(voice.signal))
        cases.append((voice, f0, polarity, qcp(polarity * noisy, rate=RATE)))
    return cases


def test_pulse_shape_is_recovered_at_30_db_snr(unseen_vowels):
    errors = []
    for voice, _, _, glottis in unseen_vowels:
        closures = np.rint(voice.closures).astype(int)
        true = median_shapes(voice.derivative, np.column_stack([closures[:-1], closures[1:]]))
        found = median_shapes(glottis.derivative, glottis.cycles)
        errors.append([100 * (found[name] / true[name] - 1) for name in ("naq", "qoq")])
        errors[-1] += [found[name] - true[name] for name in ("h1h2_db", "hrf_db")]
    median, worst_tenth = np.quantile(np.abs(errors), [0.5, 0.9], axis=0)
    print(f"NAQ %, QOQ %, H1-H2 dB, HRF dB: median {median.round(2)}, 90th percentile {worst_tenth.round(2)}")
    assert (median <= [5, 5, 0.3, 0.5]).all()


def test_polarity_pitch_and_closures_are_recovered(unseen_vowels):
    right_way_up = [glottis.polarity == polarity for _, _, polarity, glottis in unseen_vowels]
    pitch_errors = [abs(glottis.f0 / f0 - 1) for _, f0, _, glottis in unseen_vowels]
    timing = np.concatenate([timing_errors(glottis.closures, voice.closures) for voice, *_, glottis in unseen_vowels])
    on_time = np.mean(np.abs(timing) <= 0.00025 * RATE)
    print(f"polarity {sum(right_way_up)}, worst f0 {max(pitch_errors):.2%}, closures within 0.25 ms {on_time:.1%}")
    assert np.mean(right_way_up) >= 0.97
    assert max(pitch_errors) < 0.01
    assert on_time > 0.8


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 44100])
def test_the_flow_is_the_true_one(rate):
    voice = vowel(rate=rate, seconds=0.5, f0=115, phonation=PHONATIONS["breathy"])
    glottis = qcp(voice.signal, rate=rate)
    true = lfilter([1], [1, -(0.99 ** (16000 / rate))], voice.derivative)
    middle = slice(rate // 10, -rate // 10)
    assert np.corrcoef(glottis.flow[middle], true[middle])[0, 1] > 0.99
    assert np.corrcoef(glottis.derivative[middle], voice.derivative[middle])[0, 1] > 0.97


def test_closures_follow_a_glide_of_more_than_an_octave():
    voice = vowel(rate=3 * RATE, seconds=1.6, f0=150)
    read_at = np.cumsum(np.geomspace(0.65, 1.6, 24000)) * 3
    glottis = qcp(np.interp(read_at, np.arange(len(voice.signal)), voice.signal), rate=RATE)
    true = np.interp(voice.closures[voice.closures < read_at[-1]], read_at, np.arange(len(read_at)))
    assert np.mean(np.abs(timing_errors(glottis.closures, true)) < 4) > 0.97
    assert len(glottis.closures) == pytest.approx(len(true), abs=2)


def test_scale_sign_offset_and_a_click_change_nothing():
    signal = vowel(rate=RATE, seconds=0.5, f0=170).signal
    plain, changed = qcp(signal, rate=RATE), qcp(3e4 - 1e3 * signal, rate=RATE)
    assert (plain.polarity, changed.polarity) == (1, -1)
    np.testing.assert_allclose(changed.flow / 1e3, plain.flow, atol=0.01 * plain.flow.max())
    signal[4000] = -5 * signal.max()
    assert qcp(signal, rate=RATE).polarity == 1
    assert qcp(signal, rate=RATE, polarity=-1).polarity == -1


def test_the_fallback_share_is_the_unvoiced_share():
    voice = vowel(rate=RATE, seconds=1, f0=140).signal
    glottis = qcp(np.concatenate([NOISE * voice.std(), voice]), rate=RATE)
    assert glottis.fallback_share == pytest.approx(0.5, abs=0.02)
    assert glottis.closures[0] > 0.98 * RATE


@pytest.mark.parametrize(
    "signal",
    [NOISE, NOISE.cumsum(), vowel(rate=RATE, seconds=1, f0=140, aspiration=1000).signal],
    ids=["hiss", "rumble", "whisper"],
)
def test_an_aphonic_sound_falls_back_and_keeps_its_level(signal):
    glottis = qcp(signal, rate=RATE)
    assert glottis.fallback_share > 0.85
    assert glottis.derivative.reshape(-1, 400).std(axis=1).min() > 0.3 * np.diff(signal).std()


def test_silence_is_all_fallback():
    glottis = qcp(np.zeros(1600), rate=RATE)
    assert (glottis.fallback_share, len(glottis.closures), glottis.flow.any()) == (1, 0, False)
    assert np.isnan(glottis.f0)


def test_odd_signals_give_finite_waveforms_and_ordered_cycles():
    rng = np.random.default_rng(4)
    for _ in range(150):
        rate = int(rng.choice([4000, 8000, 11025, 16000, 22050]))
        length = int(np.exp(rng.uniform(0, np.log(rate))))
        tone = np.sin(np.arange(length) * rng.uniform(0.01, 0.5))
        signal = [tone, np.sign(tone), tone > 0.99, NOISE.take(range(length), mode="wrap"), tone**99][rng.integers(5)]
        signal = signal * 10.0 ** rng.integers(-9, 9) * (np.arange(length) < rng.uniform(0.3, 2) * length)
        glottis = qcp(signal, rate=rate)
        assert glottis.flow.shape == glottis.derivative.shape == (length,)
        assert np.isfinite([glottis.flow, glottis.derivative]).all()
        assert glottis.derivative.any() == (np.ptp(signal) > 0)
        assert (np.diff(glottis.cycles.ravel()) >= 0).all()


def test_a_long_recording_has_no_seams_and_takes_little_memory_beyond_its_results():
    peaks = []
    for seconds in (25, 65):
        signal = np.tile(vowel(rate=RATE, seconds=2, f0=125).signal[RATE:], seconds)
        tracemalloc.start()
        glottis = qcp(signal, rate=RATE)
        peaks.append(tracemalloc.get_traced_memory()[1] - 2 * glottis.flow.nbytes)
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]
    assert set(np.diff(glottis.closures)[5:-5]) == {128}
    np.testing.assert_allclose(np.diff(glottis.pitch.times), 0.01)
    seconds = glottis.flow.reshape(-1, RATE)[1:-1]
    assert np.abs(seconds - seconds[0]).max() < 0.01 * seconds.max()


@pytest.mark.parametrize(
    ("signal", "options", "message"),
    [
        (np.zeros((100, 2)), {}, r"shape is \(100, 2\)"),
        ([], {}, r"shape is \(0,\)"),
        ([0, np.nan], {}, "NaN"),
        ([1j], {}, "complex128"),
        (NOISE, {"rate": 16}, "rate is 16;"),
        (NOISE, {"order": 500}, "order is 500"),
        (NOISE, {"duration_quotient": 70}, "duration_quotient is 70"),
        (NOISE, {"f0_range": (600, 60)}, r"f0_range is \(600, 60\)"),
        (NOISE, {"polarity": 0}, "polarity is 0"),
    ],
)
def test_bad_input_is_quoted(signal, options, message):
    with pytest.raises(PhonascopeError, match=message):
        qcp(signal, **{"rate": RATE} | options)


def test_real_voices_are_analysed_with_the_polarity_that_their_studio_shares(real_corpora):
    preprocessing = Preprocessing()
    paths = sorted((real_corpora / "svd").rglob("*.flac"))[::15]
    found = [qcp(preprocessing.preprocess(*soundfile.read(path)), rate=RATE) for path in paths]
    assert all(np.isfinite(glottis.flow).all() and glottis.flow.any() for glottis in found)
    assert abs(np.mean([glottis.polarity for glottis in found])) > 0.9
    assert np.median([glottis.fallback_share for glottis in found]) < 0.1


def test_closures_agree_with_an_electroglottograph(real_corpora):
    import av

    def read(name):
        with av.open(real_corpora / "formats" / name) as file:
            samples = np.concatenate([frame.to_ndarray().ravel() for frame in file.decode(audio=0)])
        return soxr.resample(samples.astype(float), 50000, RATE)

    closing = np.diff(read("148-phrase-egg.egg"))
    true, _ = find_peaks(closing, height=0.2 * np.quantile(closing, 0.999), distance=50)
    lateness = timing_errors(qcp(read("148-phrase.nsp"), rate=RATE).closures, true)
    travel = np.median(lateness)  # from the glottis to the microphone
    on_time = np.mean(np.abs(lateness - travel) <= 0.001 * RATE)
    print(f"{on_time:.0%} of {len(true)} closures within 1 ms")
    assert 0 < travel < 0.0015 * RATE
    assert on_time > 0.85
