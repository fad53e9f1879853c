"""Progress and cancellation of long calls.

Work calls a `Watcher` with the amount done, and stops when that raises. In the core a watcher also
raises on Ctrl-C.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from analogon._data.errors import InputError
from analogon._extras import require

Progress = bool | Callable[[int, int], object] | None
Watcher = Callable[[int], object] | None  # None when nobody is watching


@contextmanager
def reporting(progress: Progress, total: int) -> Iterator[Watcher]:
    """Yields the watcher for the `progress=` argument.

    True draws a bar on standard error; a callable receives (done, total). Either is told when the
    work is complete.
    """
    if progress is None or progress is False:
        yield None
    elif callable(progress):
        yield lambda done: progress(done, total)
        progress(total, total)
    elif progress is True:
        console = require("rich.console", "cli").Console(stderr=True)
        with require("rich.progress", "cli").Progress(console=console, transient=True) as bar:
            task = bar.add_task("", total=total)
            yield lambda done: bar.update(task, completed=done)
    else:
        raise InputError(
            "progress", f"is {progress!r}; give True, False or a function(done, total)"
        )


def portion(watcher: Watcher, start: float, end: float, steps: int) -> Watcher:
    """A watcher for a stage of so many `steps`, which takes the whole from `start` to `end`."""
    return watcher and (lambda done: watcher(int(start + done * (end - start) / steps)))


class Cancellation:
    """Stops work on other threads, which Ctrl-C does not reach."""

    def __init__(self) -> None:
        self._cancelled = False
        self._running: list[None] = []  # an entry for each job; appending and popping are atomic

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Cancellation, ()  # another process has no part in it

    def _check(self, done: int = 0, total: int = 0) -> None:
        if self._cancelled:
            raise KeyboardInterrupt

    @contextmanager
    def job(self) -> Iterator[Progress]:
        """Yields the `progress=` for one job, which raises once the work is cancelled."""
        self._running.append(None)
        try:
            self._check()
            yield self._check
        finally:
            self._running.pop()

    def cancel(self) -> None:
        """Returns when every job has stopped."""
        self._cancelled = True
        while self._running:
            time.sleep(0.001)
