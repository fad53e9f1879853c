"""Holds the BLAS of NumPy and SciPy to one thread for a while."""

import os
import threading
from typing import Any

import scipy.linalg  # noqa: F401  (only a library that is loaded can be found)
from threadpoolctl import ThreadpoolController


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


one_thread = _OneThread()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=one_thread.after_fork)
