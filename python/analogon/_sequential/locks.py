"""A lock for each model, kept sound across a fork.

A fork first waits for calls in other threads, so that the child gets whole models. It waits only so
long: a model that is still in use is unusable in the child, and says so.
"""

import os
import threading
import time
from collections.abc import Callable
from typing import Any, NoReturn
from weakref import WeakValueDictionary, ref

_PATIENCE = 5.0  # seconds

_registry = threading.RLock()
_owners: WeakValueDictionary[int, Any] = WeakValueDictionary()
_held: list[Any] = []
_busy: list[Any] = []


class _Torn:
    """Stands for the lock of a model that was copied in the middle of a call."""

    def acquire(self, timeout: float) -> bool:
        return False

    def __enter__(self) -> NoReturn:
        raise RuntimeError(
            "another thread was running this model when the process forked; "
            "fork between calls, or load a saved model in the child"
        )

    def __exit__(self, *error: object) -> None:
        pass


class Repairing:
    """Stands for the lock of a damaged model, whose next call must first pass `repair(model)`."""

    def __init__(self, owner: Any, repair: Callable[[Any], object]) -> None:
        self._lock: Any = getattr(owner._lock, "_lock", owner._lock)
        self._owner, self._repair = ref(owner), repair
        self.acquire, self.release = self._lock.acquire, self._lock.release

    def __enter__(self) -> None:
        if not self._lock._is_owned():  # or else the call that did the damage is still ending
            with self._lock:
                if (owner := self._owner()) is not None and owner._lock is self:
                    self._repair(owner)
                    owner._lock = self._lock
        self._lock.acquire()

    def __exit__(self, *error: object) -> None:
        self._lock.release()


def protect(owner: Any) -> None:
    """Gives the owner a re-entrant `_lock`."""
    owner._lock = threading.RLock()
    with _registry:
        _owners[id(owner)] = owner


def _before_fork() -> None:
    # A call may make a new model, so the registry cannot be held while waiting for calls to end.
    with _registry:
        owners = list(_owners.values())
    deadline = time.monotonic() + _PATIENCE
    got = {id(o) for o in owners if o._lock.acquire(timeout=max(deadline - time.monotonic(), 0))}
    _registry.acquire()
    for owner in list(_owners.values()):
        (_held if id(owner) in got or owner._lock.acquire(timeout=0) else _busy).append(owner)


def _after_fork() -> None:
    for owner in _held:
        owner._lock.release()
    _held.clear()
    _busy.clear()
    _registry.release()


def _after_fork_in_child() -> None:
    for owner in _busy:
        owner._lock = _Torn()
    _after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child
    )
