"""One speaker's page, which works offline and prints on one or two sheets."""

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import soundfile

from phonascope.audio.quality import read_checked
from phonascope.clinical import peers
from phonascope.clinical.names import MEANINGS, Meaning
from phonascope.errors import OK
from phonascope.patients import drawings
from phonascope.patients.course import Task, Visit, change, courses, in_known_order, in_time, visit_name
from phonascope.patients.examination import Examination, Heard, hear
from phonascope.patients.repeatability import LIMITS
from phonascope.report.html import embedded, rendered
from phonascope.report.plot import house_style

if TYPE_CHECKING:
    from phonascope.models.model import Card

UNORDERED = "the order of the visits is unknown"
MOST_ANSWERS = 8  # the latest; measures.csv has all


class Comparison(NamedTuple):
    card: "Card | None"
    peers: peers.Peers | None
    own_controls: bool


class Line(NamedTuple):
    """One measure at a task's latest visit."""

    measure: str
    meaning: Meaning
    value: float
    reason: str | None  # why there is none
    healthy: peers.Range | None
    changes: list[tuple[float, str | None]]  # each earlier value that is shown, and how this one differs

    def places(self) -> list[float]:
        """Of the healthy range's ends and middle and of the value, in percent of a bar."""
        assert self.healthy and self.healthy.quantiles is not None
        marks = np.append(self.healthy.quantiles, self.value)
        marks = np.log(marks) if self.meaning.by_ratio else marks
        span = marks[2] - marks[0] or 1
        return (33 + 34 * (marks - marks[0]) / span).clip(1, 99).round(1).tolist()


class Part(NamedTuple):
    task: Task
    visits: list[Visit]
    earlier: list[Visit]  # the first and the one before the latest
    lines: list[Line]


def patient_page(examined: Sequence[Examination], comparison: Comparison, *, with_audio: bool) -> str:
    usable = [each for each in examined if each.status == OK]
    parts = [_part(task, visits, comparison) for task, visits in courses(usable).items()]
    shown = parts[0].visits[-1].takes[-1]
    heard = hear(read_checked(shown.recording.source))
    with house_style():
        pictures = [draw(heard) for draw in (drawings.waveform, drawings.glottal_flow, drawings.spectrogram)]
        followed = next((part for part in parts if len(part.visits) > 1 and in_known_order(part.visits)), None)
        trends = [
            drawings.course(line.measure, followed.visits, line.healthy, sustained=followed.task.sustained)
            for line in (followed.lines if followed else [])
            if followed and sum(np.isfinite(visit.value(line.measure)) for visit in followed.visits) > 1
        ]
    answered = in_time([each for each in usable if each.answer])
    return rendered(
        "patient.html",
        shown=shown,
        parts=parts,
        pictures=[picture for picture in pictures if picture],
        followed=followed,
        trends=trends[:6],
        answers=answered[-MOST_ANSWERS:],
        unusable=[each for each in examined if each.status != OK],
        comparison=comparison,
        has_ranges=any(line.healthy and line.healthy.quantiles is not None for part in parts for line in part.lines),
        limits=LIMITS,
        peers=peers,
        visit_name=visit_name,
        sound=_sound(heard) if with_audio else None,
    )


def _part(task: Task, visits: list[Visit], comparison: Comparison) -> Part:
    latest, earlier, ordered = visits[-1], visits[:-1][:1] + visits[1:-1][-1:], in_known_order(visits)
    person, lines = latest.takes[-1].recording, []
    for measure, meaning in MEANINGS.items():
        healthy = comparison.peers and comparison.peers.range_of(
            measure, sustained=task.sustained, sex=person.sex, age=person.age
        )
        changes = [
            (visit.value(measure), change(measure, visit, latest, sustained=task.sustained) if ordered else UNORDERED)
            for visit in earlier
        ]
        reason = None if len(latest.values(measure)) else latest.takes[-1].reasons[measure]
        if task.sustained or measure in ("f0_hz", "cpps_db"):
            lines.append(Line(measure, meaning, latest.value(measure), reason, healthy, changes))
    return Part(task, visits, earlier, lines)


def _sound(heard: Heard) -> str:
    soundfile.write(file := io.BytesIO(), heard.audio.samples.clip(-1, 1), heard.audio.rate, "PCM_16", format="WAV")
    return embedded(file.getvalue(), "audio/wav")
