"""One invocation of Snakemake: the plan, the limits of this machine, and what the user reads at the end."""

import os
import shlex
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from phonascope.config.load import Config, read_yaml
from phonascope.errors import PhonascopeError
from phonascope.workflow import machine, needs, paths, stale
from phonascope.workflow.corpus_plan import CorpusPlan
from phonascope.workflow.job import Planner
from phonascope.workflow.study_plan import StudyPlan
from phonascope.workflow.terminal import Terminal


class Session:
    def __init__(self, workflow: Any, user_config: Mapping[str, Any]) -> None:
        """Ends the process with a message if the config or a corpus's table has a mistake."""
        try:
            for file in workflow.overwrite_configfiles or ():
                read_yaml(file)  # Snakemake has let a repeated key pass
            self.config = Config(user_config)
            self.corpora = CorpusPlan(self.config)
            self.studies = StudyPlan(self.config, self.corpora)
            self.targets = self.studies.targets()
        except PhonascopeError as error:
            sys.exit(f"phonascope: {error}")
        self._workflow = workflow
        self._machine: machine.Machine | None = None  # known once a local run starts
        _name_python_plainly()
        if workflow.is_main_process:
            _stamp_new_folders()
            Terminal(workflow.output_settings, on_nothing_to_do=self.finish).attach()

    def threads_of(self, planner: Planner) -> Callable[[Any], int]:
        def threads(wildcards: Any) -> int:
            wanted = planner(**wildcards).needs
            if wanted.peers is None:
                return 1
            if self._machine is None:
                return needs.CLUSTER_THREADS
            return self._machine.threads(most=needs.MOST_THREADS, peers=wanted.peers, memory_mb=wanted.memory_mb)

        return threads

    def start(self) -> None:
        """Before the first job. Snakemake holds its lock by now, and knows where jobs will run."""
        stale.remove_shards(self.corpora, (str(file) for job in self._workflow.dag.jobs for file in job.output))
        for name, study in self.config.studies.items():
            stale.remove_results(name, study)
        if self._workflow.local_exec:
            self._share_machine()

    def finish(self) -> None:
        from phonascope.report.headline import headline

        planned = {str(file) for job in self._workflow.dag.jobs for file in job.output}
        for study in self.config.studies:
            report = Path(paths.RESULTS.format(study=study), "report.html")
            if str(report) in planned and report.exists():
                print(f"\n{headline(report.parent)}\n\nReport: {report.absolute()}", flush=True)

    def _share_machine(self) -> None:
        devices = machine.gpus()
        os.environ[machine.SHARED_GPUS] = " ".join(devices)
        self._machine = machine.Machine(
            cores=self._limit("_cores", machine.cpu_count()),
            memory_mb=self._limit("mem_mb", machine.memory_mb()),
            gpus=self._limit("gpu", len(devices)) if devices else 0,
        )

    def _limit(self, resource: str, present: int) -> int:
        """Hold local jobs to what the machine has, or to less if the user asked for less."""
        limits = self._workflow.scheduler.global_resources
        limits[resource] = min(present, limits.get(resource, present))  # only what is listed here is counted down
        self._workflow.register_resource(resource, limits[resource])
        return limits[resource]


def _stamp_new_folders() -> None:
    for stamp in map(Path, paths.STAMPS):
        if not stamp.exists():
            stamp.parent.mkdir(exist_ok=True)
            stamp.write_text(time.asctime())  # Snakemake forgives a newer input with the same content


def _name_python_plainly() -> None:
    """Snakemake puts the interpreter's path into shell commands unquoted, so one with spaces goes through PATH."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, os.environ.get("PATH", os.defpath)])
