"""What every script does around its call to the library."""

import logging
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from phonascope.encoders.reference import GPU_GRANTED
from phonascope.errors import PhonascopeError
from phonascope.progress import FAILURE, erase_line
from phonascope.workflow.machine import free_gpu, gpus, tune_memory

GPU_LOCKS = Path(".snakemake/gpus")

tune_memory()  # scripts import this module first


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Progress goes to the terminal and the log; a failure's cause ends the log."""
    label = " ".join([snakemake.rule, *snakemake.wildcards]).replace("%", "%%")
    terminal, logger = logging.StreamHandler(), logging.getLogger("phonascope")
    terminal.setLevel(logging.INFO)
    terminal.setFormatter(logging.Formatter(f"{erase_line()}{label}: %(message)s"))
    logging.raiseExceptions = False  # a full disk takes no log
    logger.setLevel(logging.DEBUG)
    logger.handlers, logger.propagate = [terminal, logging.FileHandler(snakemake.log[0], "w", "utf-8")], False
    try:
        with free_gpu(GPU_LOCKS) if snakemake.resources.get("gpu") else nullcontext():
            os.environ[GPU_GRANTED] = "yes" if snakemake.resources.get("gpu") and gpus() else ""
            yield
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except Exception as error:
        study = f"study {snakemake.wildcards.study}: " if snakemake.wildcards.get("study") else ""
        known = isinstance(error, PhonascopeError | OSError)
        logger.debug("%s%s%s", FAILURE, study, error if known else traceback.format_exc())
        sys.exit(1)
