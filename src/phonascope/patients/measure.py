"""`measure`: a table of every recording's measures, and a page for each speaker."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from tqdm import tqdm

from phonascope.classifiers.views import Covariates
from phonascope.clinical.names import MEANINGS, NAMES
from phonascope.clinical.peers import Peers
from phonascope.corpora.cells import meaning
from phonascope.corpora.listed import CARRIED, Listed, Paths, file_by_file, list_recordings
from phonascope.corpora.reading import Reading
from phonascope.errors import OK, PhonascopeError
from phonascope.files import atomic
from phonascope.patients.examination import QUALITY, Examination, examine_each
from phonascope.spreadsheets import require_replaceable, write_csv
from phonascope.text import file_name

if TYPE_CHECKING:
    from phonascope.models.model import Model

TABLE = "measures.csv"
PAGE_MARK = "<!doctype html><!-- written by phonascope measure -->"
COLUMNS = ["path", *CARRIED, "sex", "age", "status", *NAMES, *QUALITY, "empty_because", "page"]
ANSWER = {"answer_status": "status"} | {name: name for name in ("predicted", "score", "caution", "healthy_percentile")}


def measure(
    audio: Paths,
    output: str | Path,
    *,
    model: "Model | str | Path | None" = None,
    controls: Paths | None = None,
    channel: int | None = None,
    pages: bool = True,
    with_audio: bool = False,
    progress: bool = False,
    **reading: Any,
) -> list[dict[str, Any]]:
    """Write `measures.csv` and the pages into the folder `output`, and return the table's rows.

    `audio` and `controls` are files, folders and sheets. `reading` takes the keys of a corpus of the format `sheet`.
    """
    folder, how = Path(output), Reading(**reading)
    recordings = list_recordings(audio, how, channel=channel, strict=True)
    healthy = list_recordings(controls, how, channel=channel, strict=True) if controls else []
    names = [f"{file_name(person)}.html" if pages else None for person in _people(recordings)]
    require_replaceable(folder / TABLE, own_header=f"{','.join(COLUMNS)}(,{','.join(ANSWER)})?")
    for name in set(filter(None, names)):
        require_replaceable(folder / name, own_header=PAGE_MARK)

    examined = _examined(recordings, progress)
    trained = _answer(model, examined, healthy, progress) if model else None
    measured = {name for name, each in zip(names, examined, strict=True) if each.status == OK}
    names = [name if name in measured else None for name in names]
    rows = [_row(each, name, answered=bool(model)) for each, name in zip(examined, names, strict=True)]
    peers = (
        _peers(_examined(healthy, progress)) if healthy else trained and trained.experience and trained.experience.peers
    )
    write_csv(folder / TABLE, list(rows[0]), [list(row.values()) for row in rows])
    if pages:
        from phonascope.patients.page import Comparison, patient_page

        comparison = Comparison(trained.card if trained else None, peers or None, own_controls=bool(healthy))
        by_page = defaultdict(list)
        for page, each in zip(names, examined, strict=True):
            if page:
                by_page[page].append(each)
        for name, own in tqdm(by_page.items(), unit=" pages", disable=not progress, delay=1):
            with atomic(folder / name) as scratch:
                scratch.write_text(f"{PAGE_MARK}\n{patient_page(own, comparison, with_audio=with_audio)}", "utf-8")
    return rows


def _people(recordings: Sequence[Listed]) -> list[str]:
    """Without a speaker, nothing says that two files are one person's."""
    names, files = ["/".join(each.path.split("/")[-3:]) for each in recordings], defaultdict(set)
    for name, recording in zip(names, recordings, strict=True):
        files[name].add(recording.source.path)
    return [
        meaning(str(recording.details.get("speaker") or ""))
        or (name if len(files[name]) == 1 else f"{name} {recording.source.path}")
        for name, recording in zip(names, recordings, strict=True)
    ]


def _examined(recordings: Sequence[Listed], progress: bool) -> list[Examination]:
    order = file_by_file(recordings)
    found = examine_each(recordings[row] for row in order)
    examined = dict(
        zip(order, tqdm(found, total=len(order), unit=" recordings", disable=not progress, delay=1), strict=True)
    )
    return [examined[row] for row in range(len(recordings))]


def _answer(
    model: "Model | str | Path", examined: Sequence[Examination], healthy: Sequence[Listed], progress: bool
) -> "Model":
    from phonascope.models.model import Model, load_model
    from phonascope.models.predict import answer_for

    model = model if isinstance(model, Model) else load_model(model)
    answers = answer_for(model, [each.recording for each in examined], controls=healthy, progress=progress)
    for each, answer in zip(examined, answers, strict=True):
        each.answer = answer
    return model


def _peers(examined: Sequence[Examination]) -> Peers:
    if not (usable := [each for each in examined if each.status == OK]):
        raise PhonascopeError(f"none of the controls can be used; the first is {examined[0].status}")
    people = [each.recording for each in usable]
    return Peers.among(
        _people(people),
        Covariates.known([person.age for person in people], [person.sex for person in people]),
        np.array([each.sustained for each in usable]),
        {name: np.array([each.values[name] for each in usable]) for name in MEANINGS},
    )


def _row(each: Examination, page: str | None, *, answered: bool) -> dict[str, Any]:
    recording = each.recording
    values = {
        name: value if isinstance(value, str | None) else None if np.isnan(value) else float(f"{value:.5g}")
        for name, value in each.values.items()
    }
    known = {"path": recording.path, **recording.details, "sex": recording.sex, "age": recording.age, **values}
    known |= {"status": each.status, "empty_because": each.empty_because(), "page": page}
    answer = {column: each.answer[name] for column, name in ANSWER.items()} if answered else {}
    return {name: known.get(name) for name in COLUMNS} | answer
