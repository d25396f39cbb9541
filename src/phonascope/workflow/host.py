"""Everything that is asked of Snakemake's `workflow` object, for which there is no documented way.

pyproject.toml holds Snakemake to the versions that the tests cover.
"""

import atexit
import os
import shlex
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake.settings.enums import PersistenceBackend

from phonascope.config.load import read_yaml
from phonascope.errors import PhonascopeError
from phonascope.workflow import machine, resources
from phonascope.workflow.publishing import Manifest, remove

UNLIMITED = 10**12


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the process with a message, and no traceback, if the config or a corpus's table has a mistake."""
    try:
        yield
    except PhonascopeError as error:
        sys.exit(f"phonascope: {error}")


class Host:
    """The Snakemake process that has read the rules."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        machine.require_supported()
        machine.tune_memory()
        for file in workflow.overwrite_configfiles or ():
            read_yaml(file)  # Snakemake has let a repeated key pass
        _name_python_plainly()
        if {"{", "}"} & set(str(Path.cwd())):
            # The default backend takes the braces in the path of its own locks for a wildcard.
            workflow.workflow_settings.persistence_backend = PersistenceBackend.DB
        self.records = workflow.workflow_settings.persistence_backend.name  # where Snakemake notes what jobs saw
        os.environ[machine.GPUS_ARE_SHARED] = "" if workflow.remote_exec else "yes"
        if workflow.is_main_process:
            # The scheduler counts only the resources that it is born with. `onstart` gives them their amounts.
            for resource in ("mem_mb", "gpu"):
                if resource not in workflow.global_resources:
                    workflow.register_resource(resource, UNLIMITED)

    def threads(self, needs: resources.Formula) -> Callable[..., int]:
        """The `threads` of a rule whose jobs can use several."""

        def threads(wildcards: Any, input: Any) -> int:
            if not self._workflow.local_exec or self._workflow.remote_exec:
                return resources.CLUSTER_THREADS
            wanted = needs(wildcards, input)
            return self._machine.threads(most=resources.MOST_THREADS, peers=wanted.peers, memory_mb=wanted.memory_mb)

        return threads

    def hold_jobs_to_this_machine(self) -> None:
        """In a local run, whatever `--cores` and `--jobs` ask for."""
        if self._workflow.local_exec:
            cores, memory_mb, gpus = self._machine
            for resource, amount in {"_cores": cores, "mem_mb": memory_mb, "gpu": gpus or UNLIMITED}.items():
                self._workflow.register_resource(resource, amount)

    def follow_slurm_jobs(self) -> None:
        """The executor asks `sacct` if that is installed, and would wait for ever on a cluster without accounting."""
        executor = self._workflow.executor_settings
        if getattr(executor, "status_command", None) == "sacct" and not machine.slurm_has_accounting():
            executor.status_command = "squeue"

    def end_promptly(self) -> None:
        """The scheduler sets a timer whenever it starts jobs, and the process would wait a second for the last."""
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer) and thread.function.__module__.startswith("snakemake."):
                thread.cancel()

    def watch(self, manifests: Iterable[str]) -> None:
        """Tell the terminal where the results are, and have `--delete-all-output` remove all that a manifest lists."""
        if self._workflow.is_main_process:
            paths = [Path(manifest).absolute() for manifest in manifests]
            folders = {"workdir": Path.cwd(), "result_folders": [path.parent for path in paths]}
            logger.info(f"Studies: {', '.join(path.parent.name for path in paths)}", extra={"phonascope": folders})
            atexit.register(_follow_deleted_manifests, {path: Manifest.read(path) for path in paths})

    @cached_property
    def _machine(self) -> machine.Machine:
        """What the machine has, or less if the user asked for less."""
        present = {"_cores": machine.cpu_count(), "mem_mb": machine.memory_mb(), "gpu": len(machine.gpus())}
        asked = {name: self._workflow.global_resources.get(name).value for name in present}
        return machine.Machine(*(min(amount, asked[name] or amount) for name, amount in present.items()))


def _follow_deleted_manifests(manifests: dict[Path, Manifest]) -> None:
    """Snakemake deletes declared outputs only. Declaring a folder would have it delete the user's files there too."""
    for path, manifest in manifests.items():
        if not path.exists():
            remove(manifest.unchanged(path.parent), path.parent)


def _name_python_plainly() -> None:
    """Snakemake puts the interpreter's path into shell commands unquoted, so one with spaces goes through PATH."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, os.environ.get("PATH", os.defpath)])
