import itertools
import subprocess
import sys

import numpy as np
import pytest
import torch
from pydantic import ValidationError
from tiny_models import tiny_checkpoint
from transformers import AutoFeatureExtractor, AutoModel

from phonascope.encoders import layers, network, pooling
from phonascope.encoders.checkpoint import fetch
from phonascope.errors import PhonascopeError
from phonascope.features.encoder import Encoder
from phonascope.features.waveform import Waveform

LENGTHS = [8000, 1600, 6400, 8001, 400, 6479, 6480, 21000, 7000]


def voices(lengths, seed=0):
    """Buzzes of different pitch, level and offset."""
    rng = np.random.default_rng(seed)
    waves = [np.arange(length) * rng.uniform(90, 280) / 16000 % 1 + rng.normal(0, 0.03, length) for length in lengths]
    return [(wave * rng.uniform(0.05, 1)).astype(np.float32) for wave in waves]


def plain_states(folder, signals):
    """Each signal's hidden states from transformers, of shape (layers, frames, width)."""
    prepare, model = AutoFeatureExtractor.from_pretrained(folder), AutoModel.from_pretrained(folder).eval()
    with torch.inference_mode():
        for signal in signals:
            output = model(**prepare(signal, sampling_rate=16000, return_tensors="pt"), output_hidden_states=True)
            yield torch.cat([*output.hidden_states[:-1], output.last_hidden_state]).numpy()


def mean_and_sd(states):
    return np.hstack([states.mean(axis=1), states.std(axis=1)])


def encoder(folder, **settings):
    return Encoder(type="encoder", model=str(folder), **{"statistics": ["mean", "sd"]} | settings)


def extracted(folder, signals, **settings):
    return np.array([list(columns.values()) for columns in encoder(folder, **settings).extract_each(signals)])


@pytest.mark.parametrize(
    ("family", "options"),
    [
        *itertools.product(["wav2vec2", "hubert", "wavlm"], [{"stable": False}, {"stable": True}]),
        ("wav2vec2", {"normalise": False, "conv_bias": True, "num_conv_pos_embeddings": 15, "layer_norm_eps": 0.01}),
        ("hubert", {"feat_proj_layer_norm": False, "feat_extract_norm": "layer"}),
        ("hubert", {"conv_dim": [8, 12, 16], "conv_kernel": [12, 9, 8], "conv_stride": [7, 4, 3]}),
        ("wavlm", {"num_buckets": 16, "max_bucket_distance": 40}),
    ],
)
def test_features_equal_transformers_as_grouped_for_either_device(family, options, tmp_path, monkeypatch):
    folder, signals = tiny_checkpoint(tmp_path, family, **options), voices(LENGTHS)
    expected = [mean_and_sd(states) for states in plain_states(folder, signals)]
    np.testing.assert_allclose(extracted(folder, signals), expected, atol=1e-4)
    monkeypatch.setitem(network.BATCHING, "cpu", network.Batching(20_000, 7, 1, 30))
    np.testing.assert_allclose(extracted(folder, signals), expected, atol=1e-4)
    monkeypatch.setitem(network.BATCHING, "cpu", network.BATCHING["cuda"])
    monkeypatch.setattr(layers, "ONEDNN", False)
    np.testing.assert_allclose(extracted(folder, signals), expected, atol=1e-4)


def test_the_real_base_model_equals_transformers(hub):
    folder = fetch("facebook/wav2vec2-base-960h", None).folder
    signals = voices([12000, 20001, 1600])
    expected = np.array([states.mean(axis=1) for states in plain_states(folder, signals)])
    found = extracted("facebook/wav2vec2-base-960h", signals, statistics=["mean"])
    assert found.shape == (3, 13, 768)
    assert torch.cosine_similarity(torch.tensor(found), torch.tensor(expected), dim=2).min() >= 0.99999


@pytest.mark.parametrize("seed", range(3))
def test_a_recording_does_not_depend_on_its_batch(tiny, seed, monkeypatch):
    monkeypatch.setitem(network.BATCHING, "cpu", network.Batching(20_000, 5**seed, 1 + seed, 400))
    signals = [*voices(np.random.default_rng(seed).integers(400, 9000, 12), seed), np.zeros(2000, np.float32)]
    alone = [list(encoder(tiny).extract(signal).values()) for signal in signals]
    np.testing.assert_allclose(extracted(tiny, signals), alone, atol=1e-4, equal_nan=False)


def test_columns_and_the_early_stop(tiny, monkeypatch):
    signals = voices([4000])
    everything = extracted(tiny, signals)[0]
    computed, layer = [], network.Network._layer
    monkeypatch.setattr(network.Network, "_layer", lambda *arguments: computed.append(1) or layer(*arguments))
    columns = encoder(tiny, layers=[1, 0], statistics=["sd"]).extract(signals[0])
    assert list(columns) == ["layer_0", "layer_1"]
    assert columns["layer_1"].dtype == np.float32
    np.testing.assert_array_equal(columns["layer_1"], everything[1, 32:])
    assert len(computed) == 1


def test_a_long_recording_pools_the_frames_of_equal_windows(tmp_path, monkeypatch):
    folder = tiny_checkpoint(tmp_path, normalise=False)
    monkeypatch.setattr(pooling, "WINDOW_SECONDS", 1)
    monkeypatch.setitem(network.BATCHING, "cpu", network.Batching(30_000, 48, 1, 400))
    windows = voices([14000] * 3)
    expected = mean_and_sd(np.hstack(list(plain_states(folder, windows))))
    found = extracted(folder, [windows[0], np.concatenate(windows), windows[1]])
    assert len(found) == 3
    np.testing.assert_allclose(found[1], expected, atol=1e-4)


def test_signals_are_read_as_results_are_taken(tiny):
    signals = iter(voices([16000]) * 1000)
    next(encoder(tiny).extract_each(signals))
    assert len(list(signals)) > 750


def test_running_out_of_memory_halves_the_batch(tiny, monkeypatch):
    signals = voices([4000] * 12)
    expected = extracted(tiny, signals)
    tried, room, hidden_states = [], 3, network.Network.hidden_states

    def cramped(self, batch):
        tried.append(len(batch))
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return hidden_states(self, batch)

    monkeypatch.setattr(network.Network, "hidden_states", cramped)
    np.testing.assert_allclose(extracted(tiny, signals), expected, atol=1e-4)
    assert tried == [12, 6, 3, 3, 3, 3]
    room = 0
    with pytest.raises(PhonascopeError, match="does not fit in GPU memory"):
        extracted(tiny, signals)


def test_bad_settings_and_signals_are_refused(tiny):
    with pytest.raises(ValidationError, match="cannot take 8000"):
        encoder(tiny, rate=8000)
    with pytest.raises(ValidationError, match="cannot take 8000"):
        Waveform(type="waveform", rate=8000)
    with pytest.raises(PhonascopeError, match=r"no layer 3.*0 to 2"):
        extracted(tiny, voices([4000]), layers=[3])
    with pytest.raises(PhonascopeError, match="399 samples"):
        extracted(tiny, voices([399]))


def test_only_extraction_imports_torch_and_nothing_imports_transformers(tiny):
    script = """
import sys, numpy
from phonascope.encoders.checkpoint import fetch
from phonascope.features.encoder import Encoder
feature = Encoder(type="encoder", model=sys.argv[1], revision=fetch(sys.argv[1], None).revision)
assert "torch" not in sys.modules
feature.extract(numpy.ones(1600, "float32"))
assert "transformers" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tiny], check=True)


@pytest.mark.parametrize("model", ["facebook/wav2vec2-base-960h", "openai/whisper-tiny"])
def test_fast_precision_is_near_the_exact_in_any_batch(hub, model, monkeypatch):
    monkeypatch.setattr("phonascope.encoders.device.fastest_type", lambda _: torch.bfloat16)
    signals, settings = voices([12000, 8001]), {"layers": [1, 3], "statistics": ["mean"]}
    exact, fast = extracted(model, signals, **settings), extracted(model, signals, precision="fast", **settings)
    alone = extracted(model, signals[1:], precision="fast", **settings)
    errors = np.linalg.norm(fast - exact, axis=2) / np.linalg.norm(exact, axis=2)
    assert 1e-5 < errors.max() < 0.03
    assert (np.linalg.norm(alone[0] - fast[1], axis=1) < 0.01 * np.linalg.norm(fast[1], axis=1)).all()
