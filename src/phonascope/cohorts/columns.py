"""A corpus's columns, as a study's settings name them."""

import re
from collections.abc import Iterable, Sequence

from phonascope.corpora.base import Recording
from phonascope.errors import PhonascopeError, nearest
from phonascope.text import canonical

SITE_OR_DEVICE = re.compile(
    r"(?<![^\W\d_])(?:site|place|cent(?:er|re|ro)|location|clinic|cl[ií]nica|hospital|institution|lab|room|booth"
    r"|corpus|dataset|database|source|device|mic|microphone|recorder|equipment|smartphone|app"
    r"|(?:smart)?phone ?_?(?:model|type)"
    r"|\w*ger[äa]t|mikro(?:fon|phon)?|(?:stand|aufnahme)ort|klinik|zentrum|raum|praxis|lugar|sede|sala|equipo"
    r"|dispositivo|micr[óo]fono|grabadora)(?![^\W\d_])"
)
TYPED_COLUMNS = ("speaker", "label", "sex", "age", "date", "task")


def value(recording: Recording, column: str) -> str | None:
    cell = getattr(recording, column) if column in TYPED_COLUMNS else recording.columns.get(column)
    return None if cell in (None, "") else f"{cell:g}" if isinstance(cell, float) else str(cell)


def require_columns(recordings: Sequence[Recording], names: Iterable[str]) -> None:
    for name in names:
        if all(value(recording, name) is None for recording in recordings):
            columns = *TYPED_COLUMNS, *recordings[0].columns
            known = {column for column in columns if any(value(recording, column) for recording in recordings)}
            raise PhonascopeError(
                f"the corpus has no values in a column {name!r}, which a table of speakers could add; "
                f"{nearest(name, known)}"
            )


def audited_columns(recordings: Sequence[Recording], named: Sequence[str]) -> list[str]:
    """The columns that a study names as baselines, and any that tells the task, the site or the device."""
    likely = ["task", *(name for name in recordings[0].columns if SITE_OR_DEVICE.search(name))]
    varying = [name for name in likely if len({value(recording, name) for recording in recordings}) > 1]
    return [*named, *(name for name in varying if name not in map(canonical, named))]
