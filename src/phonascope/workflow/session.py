"""One invocation of Snakemake: the plan, the limits of this machine, and what the user reads at the end."""

import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from phonascope.config.load import Config
from phonascope.errors import PhonascopeError
from phonascope.workflow import paths
from phonascope.workflow.corpus_plan import CorpusPlan
from phonascope.workflow.machine import cpu_count
from phonascope.workflow.running import FAILURE
from phonascope.workflow.study_plan import StudyPlan


class Session:
    def __init__(self, workflow: Any, user_config: Mapping[str, Any]) -> None:
        """Ends the process with a message if the config or a corpus's table has a mistake."""
        self._start = time.time()
        try:
            self.config = Config(user_config)
            self.corpora = CorpusPlan(self.config)
            self.studies = StudyPlan(self.config, self.corpora)
            self.targets = self.studies.targets()
        except PhonascopeError as error:
            sys.exit(f"phonascope: {error}")
        if workflow.local_exec and workflow.is_main_process and (workflow._cores or 0) > cpu_count():
            workflow.register_resource("_cores", cpu_count())

    def finish(self) -> None:
        from phonascope.report.headline import headline

        for study in self.config.studies:
            folder = Path(paths.RESULTS.format(study=study))
            if (folder / "report.html").exists():
                print(f"\n{headline(folder)}\n\nReport: {(folder / 'report.html').absolute()}", flush=True)

    def explain_failure(self) -> None:
        """Each distinct cause once, from the logs, since a cluster job has no terminal."""
        causes = {
            cause.strip(): log
            for log in sorted(Path("logs").rglob("*.log"))
            if log.stat().st_mtime >= self._start and (cause := log.read_text("utf-8").partition(FAILURE)[2])
        }
        for cause, log in causes.items():
            print(f"\nphonascope: {cause}\n(log: {log})", file=sys.stderr)
