"""Which recordings a model answers for: decoys, the other task, and its own task under each condition.

    python benchmarks/refusals.py MODEL OWN_TASK_FOLDER OTHER_TASK_FOLDER [--count 100]

Recordings of the model's own task count only if it was not trained on them.
"""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path

import soundfile
from decoys import KINDS, RATE, decoy

from phonascope.alterations.names import CONDITIONS
from phonascope.alterations.versions import altered
from phonascope.audio.quality import read_checked
from phonascope.audio.sound import Audio, content_digest
from phonascope.corpora.base import Source
from phonascope.models.model import Model, load_model
from phonascope.models.predict import predict


def report(title: str, model: Model, sounds: Iterable[Audio]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number, audio in enumerate(sounds):
            soundfile.write(Path(folder, f"{number}.wav"), audio.samples, audio.rate)
        statuses = [row["status"] for row in predict(model, folder)]
    long_enough = [status for status in statuses if not status.startswith("too short")]
    reasons = sorted({status[:70] for status in long_enough} - {"ok"})
    print(f"{title}: {long_enough.count('ok')} of {len(long_enough)} answered", *reasons, sep=" | ", flush=True)


def spread(folder: Path, count: int, known: Iterable[str] = ()) -> list[Audio]:
    trained = set(known)
    sounds = [
        audio
        for path in sorted(folder.iterdir())
        if content_digest(audio := read_checked(Source(str(path)))) not in trained
    ]
    return sounds[:: max(len(sounds) // count, 1)][:count]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("model", "own", "other"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    for kind in KINDS:
        report(kind, model, (Audio(decoy(kind, seed), RATE) for seed in range(20)))
    report("the other task", model, spread(arguments.other, arguments.count))
    own = spread(arguments.own, arguments.count, model.experience.contents)
    report("its own task", model, own)
    for condition in CONDITIONS:
        report(condition, model, (altered(audio, condition, rate=RATE, seed=content_digest(audio)) for audio in own))
