"""Digests of values and of code, by which work is known to be up to date."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
IMPORT = re.compile(rb"^\s*from phonascope([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def digest(*values: object) -> str:
    """For values whose `repr` tells all about them."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:24]


@cache
def code_fingerprint(*files: Path) -> str:
    """Changes with these source files, the package's modules that they import at any depth, and their templates."""
    reached: set[Path] = set()
    waiting = list(files)
    while waiting:
        if (file := waiting.pop()) not in reached:
            reached.add(file)
            waiting += _scanned(file)[1]
    return digest(sorted(_scanned(file)[0] for file in reached))


@cache
def _scanned(file: Path) -> tuple[str, list[Path]]:
    source = file.read_bytes()
    used = [path for path in (file.parent / "templates").glob("*") if file.is_relative_to(PACKAGE)]
    for module, names in IMPORT.findall(source):
        location = PACKAGE.joinpath(*module.decode().split("."))
        options = [location.with_suffix(".py"), *(location / f"{n}.py" for n in re.findall(r"\w+", names.decode()))]
        used += [option for option in options if option.is_file()]
    return hashlib.sha256(source).hexdigest(), used
