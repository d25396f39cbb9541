"""What the terminal shows of a run: a logger plugin of Snakemake's. The file under .snakemake/log keeps everything."""

import logging
import shutil
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from phonascope.cli.failures import cause_of, lock_advice
from phonascope.progress import SECONDS_BETWEEN_LINES, erase_line

# These messages have no event of their own, so only their wording tells them from the rest.
NOTHING_TO_DO, INTERRUPTED = "Nothing to be done", "Terminating processes"
WORTH_READING = (NOTHING_TO_DO, INTERRUPTED, "Creating conda environment", "Will exit after")
ALARMING = "Assuming unrestricted shared filesystem"  # and of no use to someone with patients' files
SAID_ALREADY = ("Exiting because a job execution failed", "At least one job did not complete successfully")


class Terminal(LogHandlerBase):
    """One progress line, each failure's cause, and the headline. Dry runs and --verbose keep Snakemake's account."""

    writes_to_stream, writes_to_file = True, False
    has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        logging.raiseExceptions = False  # or a full disk prints a traceback for every line of the log file
        self._terse = not (self.common_settings.verbose or self.common_settings.debug_dag)
        self._workdir, self._result_folders = Path(), list[Path]()
        self._executing = self._interrupted = False  # other commands, such as --summary, are left alone
        self._complete = False  # the default target is up to date
        self._running: dict[int, str] = {}
        self._done = self._total = 0
        self._last_line = time.monotonic()
        self._endings: dict[int | None, str] = {}
        self._causes: set[str] = set()

    def filter(self, record: logging.LogRecord) -> Any:
        """Every record is followed, but only what --quiet lets through is shown."""
        if folders := getattr(record, "phonascope", None):
            self._workdir, self._result_folders = folders["workdir"], folders["result_folders"]
            return False
        if self._terse and record.getMessage().startswith(ALARMING):
            return False
        self._executing |= getattr(record, "event", None) == LogEvent.WORKFLOW_STARTED
        if not self._executing or self.common_settings.dryrun:
            return super().filter(record)
        wanted = self._failure(record) if record.levelno >= logging.ERROR else self._news(record)
        return (wanted or not self._terse) and super().filter(record)

    def emit(self, record: logging.LogRecord) -> None:
        if (text := self.format(record)) not in (None, "", "None"):
            gap = "\n" if getattr(record, "event", None) == LogEvent.JOB_INFO else ""
            stream = sys.stdout if self.common_settings.stdout else sys.stderr
            with suppress(BrokenPipeError):  # a reader such as `head` has seen enough
                print(erase_line() + gap + text, file=stream, flush=True)

    def close(self) -> None:
        """After Snakemake's last message."""
        from phonascope.report.headline import headline

        for folder in self._result_folders if self._complete else []:
            if (report := folder / "report.html").exists():
                print(f"\n{headline(folder)}\n\nReport: {report}", flush=True)
        self._result_folders = []
        super().close()

    def _news(self, record: Any) -> bool:
        """Note a message that is no error, and say whether it is shown as it is."""
        event, text = getattr(record, "event", None), record.getMessage()
        if event == LogEvent.RUN_INFO:
            self._total = record.stats["total"]
        elif event == LogEvent.JOB_INFO:
            self._running[record.jobid] = record.rule_name
            self._show_progress()
        elif event == LogEvent.JOB_FINISHED:
            self._complete |= self._running.pop(record.job_id, None) == "all"
        elif event == LogEvent.PROGRESS:
            self._done = record.done
            self._show_progress()
        self._complete |= text.startswith(NOTHING_TO_DO)
        self._interrupted |= text.startswith(INTERRUPTED)
        return record.levelno >= logging.WARNING or text.startswith(WORTH_READING)

    def _failure(self, record: Any) -> bool:
        """Explain an error, or else say that it is shown as it is."""
        text = record.getMessage()
        if getattr(record, "exception", None) == "LockException":
            _say(f"phonascope: {lock_advice(self._workdir)}")
        elif "CalledProcessError" in text and getattr(record, "exception", None) == "RuleException":
            self._endings[record.thread] = text.partition("\n  File ")[0]  # the same thread names the job next
        elif getattr(record, "event", None) == LogEvent.JOB_ERROR:
            self._running.pop(record.jobid, None)
            self._explain(record, self._endings.pop(record.thread, "") + (record.rule_msg or ""))
        else:
            return not any(known in text for known in SAID_ALREADY)
        return False

    def _explain(self, job: Any, ending: str) -> None:
        cause = cause_of(job.rule_name, [self._workdir / log for log in job.log], ending, folder=self._workdir)
        gist = cause.splitlines()[-1]  # tracebacks of one fault differ above that
        if gist not in self._causes and not self._interrupted:
            self._causes.add(gist)
            _say(f"phonascope: {cause}\n(job: {job.rule_name}, log: {job.log[0] if job.log else 'none'})")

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
