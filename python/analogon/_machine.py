"""What this machine offers: vector instructions, threads and memory."""

import os
import re
from functools import cache
from math import ceil, inf
from numbers import Integral
from pathlib import Path

from analogon import _core
from analogon._data.errors import InputError

MAX_THREADS = 1024
_ROOT = Path("/")

if _requested := os.environ.get("ANALOGON_SIMD"):
    try:
        _core.select_instruction_set(_requested)
    except ValueError as error:
        raise ValueError(f"ANALOGON_SIMD: {error}") from None


def instruction_set() -> str:
    """The vector instructions in use: "avx512", "avx2" or "baseline" (SSE2, or NEON on Arm).

    The widest is chosen at import, unless the environment variable ANALOGON_SIMD names another.
    """
    return _core.instruction_set()


def _text(path: Path) -> str:
    """Of a file in which Linux states a limit. Other systems have none."""
    try:
        return path.read_text("ascii", "replace")
    except OSError:
        return ""


@cache
def _cpu_quota() -> float:
    """In cores. joblib takes a fifth of a second to import, and reads only the top group."""
    return _core.cpu_quota(str(_ROOT))


def free_memory() -> float:
    """The bytes that this process may still take under `ulimit -v` and its control groups."""
    own = _text(_ROOT / "proc/self/status") + _text(_ROOT / "proc/self/limits")
    found = dict(re.findall(r"(VmSize|VmRSS|Max address space):?\s+([0-9]+)", own))
    cap = _core.memory_quota(str(_ROOT))
    mapped, resident = (1024 * int(found.get(name, 0)) for name in ("VmSize", "VmRSS"))
    # Allocators and threads reserve about twice the addresses that they fill.
    return min(cap - resident, (float(found.get("Max address space", inf)) - mapped) / 2)


def thread_count(n_jobs: int | None) -> int:
    """The threads for a batch call. None follows affinity, quotas and OMP_NUM_THREADS.

    A negative number counts back from all the cores, as in scikit-learn.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cores = ceil(min(cores or 1, _cpu_quota()))
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
        return min(cores, int(limit)) if limit.isdecimal() and int(limit) > 0 else cores
    whole = isinstance(n_jobs, Integral) and not isinstance(n_jobs, bool)
    if not whole or n_jobs == 0 or n_jobs > MAX_THREADS:
        raise InputError(
            "n_jobs",
            f"is {n_jobs!r}; give a number of threads from 1 to {MAX_THREADS}, "
            "-1 for all cores, or None",
        )
    return int(n_jobs) if n_jobs > 0 else max(1, cores + 1 + int(n_jobs))
