"""SciPy's BLAS and LAPACK, lent to the core.

The core spreads tiles over its own threads, so that `n_jobs` is obeyed and results do not depend on
it. BLAS is therefore held to one thread while any call is running.
"""

import os
import re
import threading
from typing import Any

from scipy.linalg import cython_blas, cython_lapack
from threadpoolctl import ThreadpoolController

from analogon._core import gp

# The arguments that the core passes, each by address: char, int or double.
_SIGNATURES = {
    "dgemm": "cciiiddididdi",
    "dgemv": "ciiddididdi",
    "dsyrk": "cciiddiddi",
    "dtrsm": "cccciiddidi",
    "dtrsv": "cccididi",
    "dpotrf": "cidii",
    "dsyevd": "ccididdiiii",
}
_TYPES = {"c": "char", "i": "int", "d": r"(double|\w+_d)"}


def fits(capsule: object, arguments: str) -> bool:
    """Whether a capsule, whose name is its C signature, takes those arguments."""
    pattern = ", ".join(rf"{_TYPES[letter]} \*" for letter in arguments)
    return re.search(rf'"void \({pattern}\)"', repr(capsule)) is not None


class _OneThread:
    """A context that many threads may be in at once. The last to leave restores BLAS."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self._lock = threading.RLock()
        self._users = 0
        self._before: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                counts = [(library, library.get_num_threads()) for library in self._libraries]
                self._before = [(library, count) for library, count in counts if count > 1]
                for library, _ in self._before:
                    library.set_num_threads(1)
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users <= 0:
                self._restore()

    def _restore(self) -> None:
        self._users = 0
        while self._before:
            library, count = self._before.pop()
            library.set_num_threads(count)

    def after_fork(self) -> None:
        """The threads that were inside do not exist in the child."""
        self._lock = threading.RLock()
        self._restore()


_capsules = cython_blas.__pyx_capi__ | cython_lapack.__pyx_capi__
# Under any other signatures, such as 64-bit integers, the core keeps to Eigen.
LENT = all(fits(_capsules.get(name), arguments) for name, arguments in _SIGNATURES.items())
if LENT:
    gp.use_lapack(_capsules)

one_thread = _OneThread()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=one_thread.after_fork)
