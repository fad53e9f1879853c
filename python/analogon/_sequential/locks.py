"""A lock for each model, kept sound across a fork.

A fork first waits for calls in other threads, so that the child gets whole models. It waits only so
long: a model that is still in use is unusable in the child, and says so. The lock itself is the
extension's, since a live step goes through it to the core: see cpp/bindings/live.hpp.
"""

import os
import threading
import time
from collections.abc import Callable
from typing import Any, NoReturn
from weakref import WeakValueDictionary, ref

from analogon._core import Lock

_PATIENCE = 5.0  # seconds

_registry = threading.RLock()
_owners: WeakValueDictionary[int, Any] = WeakValueDictionary()
_held: list[Any] = []
_busy: list[Any] = []


class StandIn:
    """Stands for the lock of a damaged model, whose next call must first pass `repair(model)`."""

    def __init__(self, owner: Any, repair: Callable[[Any], object]) -> None:
        self._lock: Lock = getattr(owner._lock, "_lock", owner._lock)
        self._owner, self._repair = ref(owner), repair
        self.mutex: Any = self._lock.mutex

    def __enter__(self) -> None:
        if not self.mutex._is_owned():  # or else the call that did the damage is still ending
            with self._lock:
                if (owner := self._owner()) is not None and owner._lock is self:
                    self._repair(owner)
                    owner._lock = self._lock
        self._lock.__enter__()

    def __exit__(self, *error: object) -> None:
        self._lock.__exit__()

    def predict(self, *step: object) -> Any:
        """No step has a shortcut."""
        return NotImplemented

    update = predict


def protect(owner: Any) -> None:
    """Gives the owner a re-entrant `_lock`."""
    owner._lock = Lock()
    with _registry:
        _owners[id(owner)] = owner


def _refuse_torn(model: object) -> NoReturn:
    raise RuntimeError(
        "another thread was running this model when the process forked; "
        "fork between calls, or load a saved model in the child"
    )


def _before_fork() -> None:
    # A call may make a new model, so the registry cannot be held while waiting for calls to end.
    with _registry:
        owners = list(_owners.values())
    deadline = time.monotonic() + _PATIENCE

    def taken(owner: Any) -> bool:
        return bool(owner._lock.mutex.acquire(timeout=max(deadline - time.monotonic(), 0)))

    got = set(map(id, filter(taken, owners)))
    _registry.acquire()
    for owner in list(_owners.values()):
        free = id(owner) in got or owner._lock.mutex.acquire(timeout=0)
        (_held if free else _busy).append(owner)


def _after_fork() -> None:
    for owner in _held:
        owner._lock.mutex.release()
    _held.clear()
    _busy.clear()
    _registry.release()


def _after_fork_in_child() -> None:
    for owner in _busy:
        owner._lock = Lock()  # the old one is held by a thread that the child lacks
        owner._lock = StandIn(owner, _refuse_torn)
    _after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child
    )
