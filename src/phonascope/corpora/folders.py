"""Finding a corpus's files."""

import os
from collections.abc import Iterator
from pathlib import Path

from phonascope.errors import PhonascopeError


def locate(path: str, *, corpus: str, advice: str) -> Path:
    """The absolute form of a corpus's `path`, which must exist."""
    found = Path(path).expanduser().absolute()
    if not found.exists():
        raise PhonascopeError(f"{corpus} is not at '{found}'. {advice}, or set the corpus's `path` to your copy.")
    return found


def files_under(root: Path) -> Iterator[tuple[str, str]]:
    """The path and name of each file under `root`, in a stable order. Links are followed, hidden files skipped."""
    pending, linked = [str(root)], {os.path.realpath(root)}
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                entries = sorted((entry.name, entry) for entry in listing if not entry.name.startswith("."))
        except OSError as error:
            raise PhonascopeError(f"Cannot list the folder '{error.filename}': {error.strerror}.") from None
        for name, entry in entries:
            if not entry.is_dir():
                yield entry.path, name
            elif not entry.is_symlink():
                pending.append(entry.path)
            elif (target := os.path.realpath(entry)) not in linked:
                linked.add(target)
                pending.append(entry.path)
