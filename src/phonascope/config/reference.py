"""Prints docs/reference.md from the typed config: `python -m phonascope.config.reference > docs/reference.md`."""

import json
from collections.abc import Collection
from typing import Any

from phonascope.config.models import SystemEntry, TopLevel
from phonascope.corpora.base import Corpus
from phonascope.evaluation.design import Cohort, Folds, Selection, Study, Sweep
from phonascope.features.base import Feature
from phonascope.plugins import shipped_types
from phonascope.settings import Settings
from phonascope.systems.base import Recipe


def reference() -> str:
    parts = [
        "# Config reference\n\nEvery key, printed by `python -m phonascope.config.reference`. "
        "[configuration.md](configuration.md) shows how to use them.",
        _table("## Top level", TopLevel),
        _table("## A study", Study),
        _table("### `cohort`", Cohort),
        _table("### `folds`", Folds),
        _table("### `test`", Selection),
        _table("### `sweep`\n\nThe keys of `test`, and:", Sweep, without=Selection.model_fields),
        _table("## A system", SystemEntry),
    ]
    kinds: dict[str, type[Any]] = {"A classifier": Recipe, "A feature": Feature, "A corpus": Corpus}
    for title, base in kinds.items():
        parts.append(_table(f"## {title}", base))
        for name, model in shipped_types(base).items():
            same = [key for key, field in base.model_fields.items() if repr(field) == repr(model.model_fields[key])]
            parts.append(_table(f"### `{name}`", model, without=same))
    return "\n\n".join(parts) + "\n"


def _table(heading: str, model: type[Settings], without: Collection[str] = ()) -> str:
    rows = []
    for key, field in model.model_fields.items():
        default = field.get_default(call_default_factory=True)
        shown = (
            "required"
            if field.is_required() and model is not TopLevel
            else ""
            if field.is_required() or isinstance(default, Settings)
            else f"`{json.dumps(default)}`"
        )
        rows += [] if key in without else [f"| `{key}` | {shown} | {field.description} |"]
    return "\n".join(
        [heading, "", *(["| Key | Default | Meaning |", "|---|---|---|", *rows] if rows else ["No more keys."])]
    )


if __name__ == "__main__":
    print(reference(), end="")
