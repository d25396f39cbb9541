"""A feature type that counts as an encoder, notes where and when it ran, and misbehaves as $PROBE says."""

import json
import os
import signal
import sys
import time
from pathlib import Path

import numpy as np

from phonascope.encoders.reference import UsesEncoder
from phonascope.errors import PhonascopeError
from phonascope.features.base import Feature

NOTES = Path("probe")
BEFORE_STALLING = 5


class Probe(Feature, UsesEncoder):
    def extract(self, signal):
        return {"bands": np.log([band.mean() for band in np.array_split(np.abs(np.fft.rfft(signal)), 8)])}

    def extract_each(self, signals):
        act, start = os.environ.get("PROBE"), time.time()
        first = not NOTES.exists()
        NOTES.mkdir(exist_ok=True)
        if act == "refuse":
            raise PhonascopeError("the probe says no")
        if act == "crash":
            raise KeyError("a bug in the probe")
        if act == "die" or (act == "die once" and first):
            os.kill(os.getpid(), signal.SIGKILL)
        if act == "meet":  # wait for a second job, if one can run beside this
            (NOTES / f"{os.getpid()}.here").touch()
            while len(list(NOTES.glob("*.here"))) < 2 and time.time() < start + float(os.environ["PROBE_SECONDS"]):
                time.sleep(0.05)
        note = {
            "start": start,
            "end": time.time(),
            "gpu": os.environ.get("CUDA_VISIBLE_DEVICES"),
            "threads": int(os.environ["OMP_NUM_THREADS"]),
            "torch": "torch" in sys.modules,
            "numpy": np.__file__,
        }
        (NOTES / f"{os.getpid()}.json").write_text(json.dumps(note))
        for done, own in enumerate(signals):
            if act == "stall" and done == BEFORE_STALLING:
                (NOTES / "stalled").touch()
                time.sleep(600)
            yield self.extract(own)
