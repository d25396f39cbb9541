"""`phonascope predict` and `phonascope measure`: their files, and what they say in the terminal."""

import argparse
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phonascope.cli.flags import reading_settings
from phonascope.corpora.listed import CARRIED
from phonascope.errors import OK, PhonascopeError
from phonascope.spreadsheets import require_replaceable, write_csv

if TYPE_CHECKING:
    from phonascope.models.model import Card

# With a column of the user's added, the file is theirs.
ANSWERS_HEADER = (
    rf'path,status,predicted,score(,"?p_.*)?,above_threshold,note(,(caution|healthy_percentile|{"|".join(CARRIED)}))*'
)


def write_answers(arguments: argparse.Namespace) -> int:
    output = arguments.output
    if output.suffix.lower() != ".csv" or output.resolve() in map(Path.resolve, arguments.audio):
        raise PhonascopeError(f"--output must be a .csv file that is not among the inputs, not {str(output)!r}")
    require_replaceable(output, own_header=ANSWERS_HEADER)

    from phonascope.models.model import load_model
    from phonascope.models.predict import predict

    model = load_model(arguments.model, plugins=arguments.plugin)
    rows = predict(
        model, arguments.audio, controls=arguments.controls, progress=sys.stderr.isatty(), **reading_settings(arguments)
    )
    write_csv(output, list(rows[0]), [list(row.values()) for row in rows])
    return _summarise(output, rows, model.card)


def write_measures(arguments: argparse.Namespace) -> int:
    from phonascope.patients.measure import TABLE, measure

    model = None
    if arguments.model:
        from phonascope.models.model import load_model

        model = load_model(arguments.model, plugins=arguments.plugin)
    rows = measure(
        arguments.audio,
        arguments.output,
        model=model,
        controls=arguments.controls,
        pages=not arguments.no_pages,
        with_audio=arguments.with_audio,
        progress=sys.stderr.isatty(),
        **reading_settings(arguments),
    )
    if pages := sorted({row["page"] for row in rows if row["page"]}):
        print(
            f"Page: {arguments.output / pages[0]}" if len(pages) == 1 else f"{len(pages)} pages in {arguments.output}"
        )
    if len(pages) > 1 and not any(row["speaker"] for row in rows):
        print("Each file has a page of its own. To join one person's, name the speaker with --name or in a sheet.")
    return _summarise(arguments.output / TABLE, rows, model.card if model else None)


def _summarise(output: Path, rows: Sequence[Mapping[str, Any]], card: "Card | None") -> int:
    statuses = Counter(row["status"].partition(":")[0] for row in rows)
    print(f"{output}: {', '.join(f'{count} {status}' for status, count in statuses.most_common())}")
    if cautioned := sum(bool(row.get("caution")) for row in rows):
        print(f"{cautioned} answers come with a caution; read that column.")
    if card and card.synthetic:
        print("This model was trained on synthetic voices. Its answers say nothing about real patients.")
    if card and card.sensitivity is None and card.classes:
        print(f"The model has no control class. A larger score speaks against {card.classes[0]!r}.")
    if card and card.task:
        print(f"The model learned from the task {card.task!r}, and is meant for such recordings.")
    if card and card.group != "all":
        print(f"The model is for the group {card.group!r}.")
    return 0 if statuses[OK] else 1
