"""Parquet and JSON files, written whole or not at all. PyArrow alone, since pandas would double a job's start-up."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from phonascope.files import atomic


def read_tables(paths: Iterable[str | Path], columns: Sequence[str] | None = None) -> pa.Table:
    """The rows of all the files, one after another."""
    return pa.concat_tables([pq.ParquetFile(path).read(columns) for path in paths], promote_options="default")


def write_table(path: str | Path, table: pa.Table) -> None:
    with atomic(path) as scratch:
        pq.write_table(table, scratch)


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def write_json(path: str | Path, value: Any) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
