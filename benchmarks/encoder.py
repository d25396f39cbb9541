"""Encoder features against the plain transformers loop, loading included; with a GPU, also a fine-tuning epoch."""

import csv
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from unittest.mock import patch

import numpy as np
import plain
import torch
from harness import row
from plain_whisper import PlainWhisper
from transformers import (
    AutoFeatureExtractor,
    AutoModel,
    AutoModelForAudioClassification,
    Wav2Vec2Config,
    Wav2Vec2FeatureExtractor,
    Wav2Vec2Model,
)

from phonascope.encoders.checkpoint import fetch
from phonascope.encoders.schedule import Schedule
from phonascope.encoders.trainer import Examples, Trainer
from phonascope.features.encoder import Encoder

Result = TypeVar("Result")

LARGE = {
    "hidden_size": 1024,
    "intermediate_size": 4096,
    "num_attention_heads": 16,
    "num_hidden_layers": 24,
    "conv_bias": True,
    "feat_extract_norm": "layer",
    "do_stable_layer_norm": True,
}
WHISPER = "openai/whisper-small"
GPU_RECORDINGS = 400


def timed(work: Callable[..., Result], *arguments: object) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work(*arguments)
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start, result


def sample(sheet: Path, count: int) -> list[np.ndarray]:
    """Signals from evenly spaced rows."""
    paths = [cells["path"] for cells in csv.DictReader(sheet.read_text().splitlines())]
    return [plain.vowel(sheet.parent / paths[index]) for index in np.linspace(0, len(paths) - 1, count, dtype=int)]


def plain_means(folder: Path, signals: list[np.ndarray], device: str) -> torch.Tensor:
    """`plain.layer_means` for any model and device, with the last layer after the final norm."""
    prepare, model = AutoFeatureExtractor.from_pretrained(folder), AutoModel.from_pretrained(folder).to(device).eval()
    means = []
    with torch.inference_mode(), torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        for signal in signals:
            output = model(
                **prepare(signal, sampling_rate=16000, return_tensors="pt").to(device), output_hidden_states=True
            )
            means.append(torch.cat([*output.hidden_states[:-1], output.last_hidden_state]).mean(dim=1).cpu())
    return torch.stack(means)


def our_means(model: str, signals: list[np.ndarray], device: str) -> torch.Tensor:
    with patch("phonascope.encoders.device.best_device", lambda: torch.device(device)):
        rows = [list(columns.values()) for columns in Encoder(type="encoder", model=model).extract_each(signals)]
    return torch.tensor(np.array(rows))


def features_row(work: str, model: str, signals: list[np.ndarray], device: str) -> dict:
    folder = fetch(model, None).folder
    plain_means(folder, signals[:1], device)  # imports, the disk's cache and the GPU's start are not timed
    our_means(model, signals[:1], device)
    baseline, expected = timed(plain_means, folder, signals, device)
    seconds, found = timed(our_means, model, signals, device)
    return row(f"Encoder features, {work}", seconds, baseline, agreement(found, expected))


def agreement(found: torch.Tensor, expected: torch.Tensor) -> str:
    cosine = torch.cosine_similarity(found.double(), expected.double(), dim=2).min()
    return f"{len(found)} recordings; worst cosine {cosine:.8f}"


def whisper_row(signals: list[np.ndarray]) -> dict:
    def theirs(signals: list[np.ndarray]) -> torch.Tensor:
        return torch.tensor(np.array(list(map(PlainWhisper(WHISPER).means, signals))))

    theirs(signals[:1])
    our_means(WHISPER, signals[:1], "cpu")
    (baseline, expected), (seconds, found) = timed(theirs, signals), timed(our_means, WHISPER, signals, "cpu")
    return row("Encoder features, Whisper small, sentences", seconds, baseline, agreement(found, expected))


def epoch_row(signals: list[np.ndarray]) -> dict:
    """Each side's second epoch, against padded float32 batches through transformers' own classifier."""
    folder = fetch(plain.ENCODER, None).folder
    target = np.arange(len(signals)) % 2
    prepare = AutoFeatureExtractor.from_pretrained(folder)
    model = AutoModelForAudioClassification.from_pretrained(folder, mask_time_prob=0.0, layerdrop=0.0).cuda().train()
    optimiser = torch.optim.AdamW(model.parameters(), 5e-5)

    def plain_epoch(epoch: int) -> None:
        shuffled = np.random.default_rng(epoch).permutation(len(signals))
        for rows in np.split(shuffled, range(32, len(signals), 32)):
            batch = prepare([signals[index] for index in rows], sampling_rate=16000, padding=True, return_tensors="pt")
            model(**batch.to("cuda"), labels=torch.tensor(target[rows]).cuda()).loss.backward()
            optimiser.step()
            optimiser.zero_grad()

    settings = {"warmup": 0, "epochs": 2, "patience": 2, "crop_seconds": 10, "freeze_convolutions": False}
    trainer = Trainer(
        folder, Examples(signals, target), Schedule(learning_rate=5e-5, batch_size=32, depth=None, **settings)
    )
    plain_epoch(0)
    trainer.run_epoch(0)
    seconds, baseline = timed(trainer.run_epoch, 1)[0], timed(plain_epoch, 1)[0]
    note = f"{len(signals)} recordings; {torch.cuda.get_device_name()}"
    return row("One fine-tuning epoch, BASE, vowels, GPU", seconds, baseline, note)


def measure(corpora: Path) -> list[dict]:
    vowels, sentences = corpora / "sheets" / "vowels.csv", corpora / "sheets" / "phrases.csv"
    rows = [whisper_row([signal[: len(signal) // 320 * 320] for signal in sample(sentences, 60)])]
    with tempfile.TemporaryDirectory() as large:
        torch.manual_seed(0)
        Wav2Vec2Model(Wav2Vec2Config(**LARGE)).save_pretrained(large)
        Wav2Vec2FeatureExtractor().save_pretrained(large)
        for name, model, count in (("BASE", plain.ENCODER, 60), ("LARGE-shaped", large, 20)):
            for task, sheet in (("vowels", vowels), ("sentences", sentences)):
                rows.append(features_row(f"{name}, {task}", model, sample(sheet, count), "cpu"))
                if torch.cuda.is_available():
                    rows.append(features_row(f"{name}, {task}, GPU", model, sample(sheet, GPU_RECORDINGS), "cuda"))
    if torch.cuda.is_available():
        rows.append(epoch_row(sample(vowels, GPU_RECORDINGS)))
    return rows
