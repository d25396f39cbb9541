"""The works that a methods paragraph cites, and the paragraph as text and as LaTeX."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from phonascope.report.latex import escaped

CITATION = re.compile("\ue000([^\ue001]*)\ue001")  # private characters, which nobody's labels hold


class Work(NamedTuple):
    kind: str
    fields: dict[str, str]

    @property
    def short(self) -> str:
        names = [author.partition(",")[0] for author in self.fields["author"].split(" and ")]
        return ", ".join(
            filter(None, [f"{names[0]} et al." if len(names) > 2 else " and ".join(names), self.fields.get("year")])
        )

    def __str__(self) -> str:
        parts = (self.fields.get(name) for name in ("title", "journal", "booktitle", "note"))
        return ". ".join([self.short, *filter(None, parts)]) + "."


def cite(*keys: str) -> str:
    """To be put straight after the words that it backs."""
    return f"\ue000{','.join(dict.fromkeys(keys))}\ue001" if keys else ""


def cited(paragraph: str) -> list[Work]:
    return [_works()[key] for key in _keys(paragraph)]


def as_text(paragraph: str) -> str:
    return CITATION.sub(lambda keys: f" ({'; '.join(_works()[key].short for key in keys[1].split(','))})", paragraph)


def as_latex(paragraph: str) -> str:
    return CITATION.sub(r"~\\cite{\1}", escaped(paragraph)) + "\n"


def as_bibtex(paragraph: str) -> str:
    entries = []
    for key in _keys(paragraph):
        kind, fields = _works()[key]
        braced = {
            name: f"{{{value}}}" if name == "title" else value for name, value in fields.items()
        }  # keeps capitals
        entries.append(
            f"@{kind}{{{key},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in braced.items()) + "}\n"
        )
    return "\n".join(entries)


def _keys(paragraph: str) -> list[str]:
    return sorted({key for keys in CITATION.findall(paragraph) for key in keys.split(",")})


@cache
def _works() -> dict[str, Work]:
    listed = tomllib.loads(files("phonascope.report").joinpath("templates/references.toml").read_text("utf-8"))
    return {key: Work(fields.pop("kind"), fields) for key, fields in listed.items()}
