"""What this processor offers: vector instructions and threads."""

import os
from numbers import Integral

from analogon import _core

MAX_THREADS = 1024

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


def thread_count(n_jobs: int | None) -> int:
    """The threads for a batch call. None follows CPU affinity and OMP_NUM_THREADS.

    A negative number counts back from all the cores, as in scikit-learn.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cores = cores or 1
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
        return min(cores, int(limit)) if limit.isdecimal() and int(limit) > 0 else cores
    whole = isinstance(n_jobs, Integral) and not isinstance(n_jobs, bool)
    if not whole or n_jobs == 0 or n_jobs > MAX_THREADS:
        raise ValueError(
            f"n_jobs is {n_jobs!r}; give a number of threads from 1 to {MAX_THREADS}, "
            "-1 for all cores, or None"
        )
    return int(n_jobs) if n_jobs > 0 else max(1, cores + 1 + int(n_jobs))
