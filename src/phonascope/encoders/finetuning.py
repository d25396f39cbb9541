"""A whole fine-tuning run: validation after each epoch, early stopping, and resuming after a kill."""

import hashlib
import logging
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from phonascope.encoders.checkpoint import Checkpoint
from phonascope.encoders.schedule import Schedule
from phonascope.encoders.scoring import logits
from phonascope.encoders.trainer import Examples, Trainer
from phonascope.errors import PhonascopeError
from phonascope.files import atomic
from phonascope.fingerprints import fingerprint
from phonascope.numerics.means import balanced_accuracy, class_means

SAVE_SECONDS = 60  # a LARGE model's state is 5 GB, which takes longer to write than an epoch on a GPU


class Outcome(NamedTuple):
    """The best epoch so far, and the record of all."""

    history: list[dict[str, float]]
    epoch: int  # from 1; 0 before any has given finite scores
    weights: dict[str, Tensor]
    validation_logits: Tensor
    diverged: bool = False


def fine_tune(
    checkpoint: Checkpoint, training: Examples, validation: Examples, schedule: Schedule, *, scratch: Path | None
) -> Outcome:
    """Train, or go on from what an interrupted call with the same arguments left in `scratch`."""
    path = _state_path(scratch, checkpoint.revision, schedule, training, validation) if scratch else None
    saved = torch.load(path, map_location="cpu", weights_only=True) if path and path.exists() else {}
    outcome = Outcome(*saved["outcome"]) if saved else Outcome([], 0, {}, torch.empty(0))
    if not _finished(outcome, schedule):
        with torch.random.fork_rng():
            trainer = Trainer(checkpoint.folder, training, schedule)
            if saved:
                trainer.restore(saved.pop("trainer"))
                logging.getLogger("phonascope").info("resuming after epoch %d", len(outcome.history))
            del saved
            last_save = time.monotonic()
            while not _finished(outcome := _next_epoch(trainer, validation, outcome), schedule):
                if time.monotonic() - last_save >= SAVE_SECONDS:
                    _save(path, outcome, trainer=trainer.state())
                    last_save = time.monotonic()
        _save(path, outcome)
    if not outcome.epoch:
        raise PhonascopeError(f"fine-tuning diverged at once with `learning_rate` {schedule.learning_rate}; lower it")
    return outcome


def _finished(outcome: Outcome, schedule: Schedule) -> bool:
    return outcome.diverged or len(outcome.history) >= min(schedule.epochs, outcome.epoch + schedule.patience)


def _next_epoch(trainer: Trainer, validation: Examples, outcome: Outcome) -> Outcome:
    epoch = len(outcome.history) + 1
    training_loss = trainer.run_epoch(epoch - 1)
    weights = trainer.model.state_dict()
    scores = logits(trainer.model.config, weights, validation.signals)
    if not np.isfinite(scores).all():
        return outcome._replace(diverged=True)
    losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(scores)), validation.target]
    record = {
        "epoch": epoch,
        "training_loss": training_loss,
        "validation_loss": float(class_means(losses, validation.target, classes=range(scores.shape[1])).mean()),
        "validation_balanced_accuracy": float(balanced_accuracy(validation.target, scores.argmax(axis=1))),
    }
    logging.getLogger("phonascope").info(
        "epoch %d: training loss %.3f, validation loss %.3f, validation balanced accuracy %.3f", *record.values()
    )
    history = [*outcome.history, record]
    if record is not max(history, key=lambda row: (row["validation_balanced_accuracy"], -row["validation_loss"])):
        return outcome._replace(history=history)
    copied = {name: tensor.to("cpu", copy=True) for name, tensor in weights.items()}
    return Outcome(history, epoch, copied, torch.from_numpy(scores))


def _state_path(scratch: Path, revision: str, schedule: Schedule, *sides: Examples) -> Path:
    """The file for the state of exactly this run. Stale and half-written states are removed."""
    digest = hashlib.sha256(repr((revision, schedule, fingerprint("encoders.finetuning"))).encode())
    for signals, target in sides:
        digest.update(repr((target.tolist(), [len(signal) for signal in signals])).encode())
        for signal in signals:
            digest.update(signal.tobytes())
    path = scratch / "finetuning" / f"{digest.hexdigest()}.pt"
    for other in set(path.parent.glob("*.pt")) - {path}:
        other.unlink()
    return path


def _save(path: Path | None, outcome: Outcome, **more: Any) -> None:
    if path:
        with atomic(path) as scratch, scratch.open("wb") as file:
            torch.save({"outcome": tuple(outcome), **more}, file)
