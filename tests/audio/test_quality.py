import numpy as np
import pytest
import soundfile
from audio.sounds import to_16_bits, voice

from phonascope.audio.quality import read_checked
from phonascope.corpora.base import Source
from phonascope.errors import UnusableRecording

RATE = 16000
VOICE = voice(rate=RATE)
NOISE = np.random.default_rng(0).standard_normal(RATE)
TIME = np.arange(RATE) / RATE


def check(tmp_path, samples):
    soundfile.write(tmp_path / "a.wav", samples, RATE, "FLOAT")
    return read_checked(Source(str(tmp_path / "a.wav")))


@pytest.mark.parametrize(
    ("samples", "category"),
    [
        (np.zeros(RATE), "silent"),
        (np.full(RATE, 0.2), "silent"),
        (to_16_bits(NOISE / 32768), "silent"),
        (VOICE[:1], "too short"),
        (VOICE[:1500], "too short"),
        (np.pad(VOICE[:800], RATE), "too short"),
        (np.where(TIME == 0.5, np.nan, VOICE), "not finite"),
        (np.where(TIME == 0.5, -np.inf, VOICE), "not finite"),
        (np.where(TIME == 0.5, 1e30, VOICE), "not finite"),
        (np.clip(12 * VOICE, -1, 1), "heavily clipped"),
        (0.2 * np.clip(12 * VOICE, -1, 1), "heavily clipped"),
        (np.pad(np.clip(12 * VOICE, -1, 1), 5 * RATE), "heavily clipped"),
    ],
)
def test_each_fault_has_its_reason(tmp_path, samples, category):
    with pytest.raises(UnusableRecording, match=f"^{category}: "):
        check(tmp_path, samples)


@pytest.mark.parametrize(
    "samples",
    [
        pytest.param(0.01 * NOISE, id="whisper"),
        pytest.param(0.005 * VOICE, id="faint"),
        pytest.param(VOICE * (TIME % 0.2 < 0.06), id="voice breaks"),
        pytest.param(voice(rate=RATE, f0=35), id="creak"),
        pytest.param(0.5 * np.sin(2 * np.pi * 400 * TIME), id="falsetto"),
        pytest.param(np.clip(2.5 * VOICE, -1, 1), id="clipped peaks"),
        pytest.param(32768 * VOICE, id="floats on the integer scale"),
    ],
)
def test_odd_voices_pass(tmp_path, samples):
    assert len(check(tmp_path, samples).samples) == RATE
