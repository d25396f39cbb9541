"""The measures of one recording, and the quality of the recording itself."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from phonascope.audio.inspection import inspect
from phonascope.audio.quality import read_checked
from phonascope.audio.sound import Audio
from phonascope.clinical.analysis import Analysis, analyse
from phonascope.clinical.names import NAMES
from phonascope.clinical.support import spoilt_measures
from phonascope.corpora.listed import Listed
from phonascope.errors import OK, UnusableRecording
from phonascope.workflow.machine import cpu_count

QUALITY = ("voice_seconds", "level_db", "noise_floor_db", "clipped_percent", "band_hz", "codec")
MOST_THREADS = 3  # more would only wait for the interpreter's lock
PAUSE_SECONDS = 0.1  # in less, the quietest frames are the voice's own


class Heard(NamedTuple):
    audio: Audio
    stretches: list[slice]  # that were analysed, end to end
    analysis: Analysis
    quality: dict[str, Any]


@dataclass
class Examination:
    recording: Listed
    status: str = OK
    sustained: bool = False
    values: dict[str, Any] = field(default_factory=lambda: dict.fromkeys((*NAMES, *QUALITY), np.nan))
    reasons: dict[str, str] = field(default_factory=dict)  # for each measure that is empty
    answer: dict[str, Any] = field(default_factory=dict)  # a model's

    def empty_because(self) -> str | None:
        by_reason = {
            reason: [name for name in self.values if self.reasons.get(name) == reason]
            for reason in self.reasons.values()
        }
        return "; ".join(f"{', '.join(names)}: {reason}" for reason, names in by_reason.items()) or None


def examine_each(recordings: Iterable[Listed]) -> Iterator[Examination]:
    """In order. One thread decodes, so that a file is decoded once for its stretches, and a few analyse."""
    threads, pending = min(cpu_count(), MOST_THREADS), deque[Future[Examination]]()
    with ThreadPoolExecutor(threads) as pool:
        for recording in recordings:
            try:
                pending.append(pool.submit(_examine, recording, read_checked(recording.usable_source())))
            except UnusableRecording as error:
                pending.append(pool.submit(Examination, recording, str(error)))
            if len(pending) > threads:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)


def _examine(recording: Listed, audio: Audio) -> Examination:
    heard = hear(audio)
    analysis = heard.analysis
    no_pause = (
        {"noise_floor_db": "there is no pause to measure it in"} if np.isnan(heard.quality["noise_floor_db"]) else {}
    )
    return Examination(recording, OK, analysis.sustained, analysis.values | heard.quality, analysis.reasons | no_pause)


def hear(audio: Audio) -> Heard:
    inspection = inspect(audio)
    voice = np.concatenate([audio.samples[stretch] for stretch in inspection.stretches])
    analysis, clipped = analyse(voice, rate=audio.rate), inspection.clipped
    for names, reason in spoilt_measures(codec=audio.codec, bandwidth=inspection.bandwidth, clipped=clipped):
        analysis = analysis.without(names, reason)
    floor = inspection.noise_floor if inspection.duration - len(voice) / audio.rate >= PAUSE_SECONDS else np.nan
    quality = [len(voice) / audio.rate, inspection.level, floor, 100 * clipped, inspection.bandwidth, audio.codec]
    return Heard(audio, inspection.stretches, analysis, dict(zip(QUALITY, quality, strict=True)))
