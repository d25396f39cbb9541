"""What the terminal shows of Snakemake's messages. Its log file under .snakemake/log keeps them all."""

import logging
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from phonascope.progress import SECONDS_BETWEEN_LINES, erase_line
from phonascope.workflow.failures import cause_of, lock_advice

WORTH_READING = ("Creating conda environment", "Terminating processes", "Will exit after")
SAID_ALREADY = ("Exiting because a job execution failed", "At least one job did not complete successfully")


class Terminal(logging.Filter):
    """One progress line and each failure's cause. Dry runs and --verbose keep Snakemake's own account as well."""

    def __init__(self, settings: Any, *, on_nothing_to_do: Callable[[], None]) -> None:
        super().__init__()
        self._dry_run, self._terse = settings.dryrun, not (settings.verbose or settings.debug_dag)
        self._on_nothing_to_do = on_nothing_to_do
        self._executing = self._interrupted = False  # other commands, such as --summary, are left alone
        self._running: dict[int, str] = {}
        self._done = self._total = 0
        self._last_line = time.monotonic()
        self._endings: dict[int | None, str] = {}
        self._causes: set[str] = set()

    def attach(self) -> None:
        logging.raiseExceptions = False  # or a full disk prints a traceback for every line of the log file
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler" and not self._dry_run:
                handler.filters.insert(0, self)

    def filter(self, record: logging.LogRecord) -> bool:
        self._executing |= getattr(record, "event", None) == LogEvent.WORKFLOW_STARTED
        if not self._executing:
            return True
        wanted = self._failure(record) if record.levelno >= logging.ERROR else self._news(record)
        if wanted:
            sys.stderr.write(erase_line())
        return wanted or not self._terse

    def _news(self, record: Any) -> bool:
        """Note a message that is no error, and say whether it is shown as it is."""
        event, text = getattr(record, "event", None), str(record.msg)
        if text == NOTHING_TO_BE_DONE_MSG:
            _say(text)
            self._on_nothing_to_do()
        elif event == LogEvent.RUN_INFO:
            self._total = record.stats["total"]
        elif event == LogEvent.JOB_INFO:
            self._running[record.jobid] = record.rule_name
            self._show_progress()
        elif event == LogEvent.JOB_FINISHED:
            self._running.pop(record.job_id, None)
        elif event == LogEvent.PROGRESS:
            self._done = record.done
            self._show_progress()
        self._interrupted |= text.startswith("Terminating processes")
        return record.levelno >= logging.WARNING or text.startswith(WORTH_READING)

    def _failure(self, record: Any) -> bool:
        """Explain an error, or else say that it is shown as it is."""
        text = str(record.msg)
        if getattr(record, "exception", None) == "LockException":
            _say(f"phonascope: {lock_advice()}")
        elif "CalledProcessError" in text and getattr(record, "exception", None) == "RuleException":
            self._endings[record.thread] = text.partition("\n  File ")[0]  # the same thread names the job next
        elif getattr(record, "event", None) == LogEvent.JOB_ERROR:
            self._running.pop(record.jobid, None)
            self._explain(record, self._endings.pop(record.thread, "") + (record.rule_msg or ""))
        else:
            return not any(known in text for known in SAID_ALREADY)
        return False

    def _explain(self, job: Any, ending: str) -> None:
        cause = cause_of(job.rule_name, job.log, ending)
        gist = cause.splitlines()[-1]  # tracebacks of one fault differ above that
        if gist not in self._causes and not self._interrupted:
            self._causes.add(gist)
            _say(f"phonascope: {cause}\n(job: {job.rule_name}, log: {job.log[0]})")

    def _show_progress(self) -> None:
        """Rewritten in place on a terminal. In a file it is a line now and then."""
        counts = Counter(self._running.values())
        line = f"{self._done} of {self._total} jobs done"
        if counts:
            line += "; running " + ", ".join(f"{rule} ({count})" for rule, count in counts.items())
        if self._done == self._total:
            _say(line)
        elif sys.stderr.isatty() and self._terse:
            _say(line[: shutil.get_terminal_size().columns - 1], end="\r")
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            _say(line)


def _say(text: str, *, end: str = "\n") -> None:
    print(erase_line() + text, end=end, file=sys.stderr, flush=True)
