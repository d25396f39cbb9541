"""What every script does around its call to the library."""

import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from phonascope.errors import PhonascopeError

FAILURE = "FAILED: "


@contextmanager
def running(snakemake: Any) -> Iterator[dict[str, Any]]:
    """Yield the job's arguments. Progress goes to the terminal and the log; a failure's cause ends the log."""
    log = Path(snakemake.log[0])
    label = " ".join([snakemake.rule, *snakemake.wildcards]).replace("%", "%%")
    terminal, logger = logging.StreamHandler(), logging.getLogger("phonascope")
    terminal.setLevel(logging.INFO)
    terminal.setFormatter(logging.Formatter(f"{label}: %(message)s"))
    logger.setLevel(logging.DEBUG)
    logger.handlers, logger.propagate = [terminal, logging.FileHandler(log, "w", "utf-8")], False
    try:
        yield snakemake.params.arguments.values
    except Exception as error:
        study = f"study {snakemake.wildcards.study}: " if snakemake.wildcards.get("study") else ""
        known = isinstance(error, PhonascopeError | OSError)
        logger.debug("%s%s%s", FAILURE, study, error if known else traceback.format_exc())
        sys.exit(1)
