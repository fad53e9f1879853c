"""The `progress=` argument of long calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from analogon._data.errors import InputError
from analogon._extras import require

Progress = bool | Callable[[int, int], object] | None


@contextmanager
def reporting(progress: Progress, total: int) -> Iterator[Callable[[int], object] | None]:
    """Yields a function to call with the amount done, or None when nobody is watching.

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
