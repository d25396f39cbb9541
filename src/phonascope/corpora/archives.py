"""Zip archives, read in place."""

import os
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path

# RuntimeError covers encrypted members and unknown kinds of compression.
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def open_archive(path: str) -> zipfile.ZipFile:
    """The archive at `path`, kept open: reading a large one's directory takes far longer than reading a member."""
    status = Path(path).stat()
    return _open(path, (status.st_mtime_ns, status.st_size, os.getpid()))


@lru_cache(maxsize=128)
def _open(path: str, version: tuple[int, ...]) -> zipfile.ZipFile:
    """`version` keeps a replaced file, or the file position of a forked process, from being shared."""
    return zipfile.ZipFile(path)
