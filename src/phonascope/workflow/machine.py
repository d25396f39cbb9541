"""The cores, memory and GPUs of this machine, and how local jobs share them."""

import atexit
import ctypes
import gc
import math
import os
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from phonascope.errors import PhonascopeError

CPU_QUOTAS = (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])  # in versions 2 and 1
OWN_CGROUPS, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
MALLOC_OPTIONS = {-1: 256 << 20, -3: 32 << 20}  # M_TRIM_THRESHOLD and M_MMAP_THRESHOLD, in bytes
GPUS_ARE_SHARED = "PHONASCOPE_GPUS_ARE_SHARED"  # empty in a cluster's jobs, each of which is handed its GPU


class Machine(NamedTuple):
    """What a local run may use."""

    cores: int
    memory_mb: int
    gpus: int

    def threads(self, *, most: int, peers: int, memory_mb: float) -> int:
        """One thread a job is the most efficient, so a job takes more only where its peers leave cores idle."""
        side_by_side = max(1, min(peers, self.gpus or peers, int(self.memory_mb // memory_mb)))
        return max(1, min(self.cores // side_by_side, most))


def require_supported() -> None:
    if os.name != "posix":
        raise PhonascopeError("this runs on Linux and macOS. On Windows, install it inside WSL")
    if sys.getfilesystemencoding() != "utf-8":
        raise PhonascopeError("this locale cannot spell every file name. Run `export PYTHONUTF8=1` first")


def tune_memory() -> None:
    """For a process of our own, before it imports the libraries."""
    # The collector's passes over those would add a third to their import time, and another pass would delay the exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # By default glibc hands each large array back to the system, and every page of the next one costs a fault.
    if platform.libc_ver()[0] == "glibc":
        for option, size in MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, size)


def cpu_count() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [quota / period for names in CPU_QUOTAS for quota, period in _cgroup_limits(*names)]
    return min([allowed, *map(math.ceil, quotas)])


def memory_mb() -> int:
    limits = [size for name in ("memory.max", "memory.limit_in_bytes") for [size] in _cgroup_limits(name)]
    return min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *limits]) // 10**6


def _cgroup_limits(*names: str) -> Iterator[list[int]]:
    """The numbers in these files, from each cgroup that holds this process and sets such a limit."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []:
        _, controllers, group = line.split(":", 2)
        for level in (Path(group.lstrip("/")), *Path(group.lstrip("/")).parents):
            with suppress(OSError):
                words = " ".join((CGROUPS / controllers / level / name).read_text() for name in names).split()
                if all(map(str.isdigit, words)):  # not "max" or -1
                    yield list(map(int, words))


def gpus() -> list[str]:
    """Values for CUDA_VISIBLE_DEVICES, found without torch, whose import would slow every start."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        listed = map(str.strip, visible.split(","))
        return list(takewhile(lambda name: name.isdigit() or name.startswith(("GPU-", "MIG-")), listed))  # as CUDA does
    if not shutil.which("nvidia-smi"):
        return []
    answer = subprocess.run(["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True)
    return [] if answer.returncode else answer.stdout.split()


def slurm_has_accounting() -> bool:
    return subprocess.run(["sacct", "--allocations", "--starttime=now"], capture_output=True).returncode == 0


@contextmanager
def free_gpu(locks: Path) -> Iterator[None]:
    """Show CUDA one of a local run's GPUs that no other job holds. The lock ends with the process, even in a kill."""
    if not (devices := gpus() if os.environ.get(GPUS_ARE_SHARED) else []):
        yield
        return
    from filelock import FileLock, Timeout

    locks.mkdir(parents=True, exist_ok=True)
    while True:
        for device in devices:
            lock = FileLock(locks / f"{device.replace('/', '_')}.lock")
            with suppress(Timeout):
                lock.acquire(blocking=False)
            if lock.is_locked:
                os.environ["CUDA_VISIBLE_DEVICES"] = device
                try:
                    yield
                finally:
                    lock.release()
                return
        time.sleep(0.5)
