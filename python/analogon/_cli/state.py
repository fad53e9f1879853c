"""--state: the model that a job goes on from, and the options that the model does not know."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from analogon._cli.job import Job
from analogon._cli.words import key, option_for, printable
from analogon._data import storage
from analogon._data.errors import InputError
from analogon._extras import require
from analogon._sequential.loading import load_with_header

_KEPT = "command"  # their place in the header of the saved file


def holds_panel(job: Job) -> bool:
    """Whether the state that was loaded is one. Its class is not imported to find out."""
    return job.saved_header.get("model") == "Panel"


def saved_model(job: Job, model_class: type, many: bool = False) -> Any:
    """The model in the state file, or None if there is none yet. `many` admits a Panel."""
    if job.state is None or not job.state.exists():
        return None
    model, job.saved_header = load_with_header(job.state)
    if type(model) is not model_class and not (many and holds_panel(job)):
        raise InputError(
            str(job.state),
            f"holds the model of another verb ({type(model).__name__}); give another --state",
        )
    kept = job.saved_header.get(_KEPT, {})
    if not isinstance(kept, dict):
        raise InputError(str(job.state), "was altered; restore it from a copy, or refit")
    job.kept |= kept
    return model


@contextmanager
def exclusive(job: Job) -> Iterator[None]:
    """Waits until no other job has the state. The system frees the lock of a job that dies."""
    if job.state is None:
        yield
        return
    path = Path(os.path.realpath(job.state))
    filelock = require("filelock", "cli")
    lock = filelock.FileLock(path.with_name(f".{path.name[:60]}.lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        print(printable(f"Waiting for another job that uses {job.state}."), file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def saving(job: Job, model: Any) -> AbstractContextManager[None]:
    """Drafts the model's file, with the job's options. It is the state once the block succeeds."""
    if job.state is None:
        return nullcontext()
    header, arrays = model._file_content()
    return storage.writing(job.state, header | {_KEPT: job.kept}, arrays)


def changed(job: Job, name: str, own: Any, wanted: Any) -> ValueError:
    """The error for an option that differs from the first run's."""
    return ValueError(
        f"{job.state} was made with {name} {own!r}, not {wanted!r}; leave out {option_for(name)}, "
        "or give another --state"
    )


def kept_option(job: Job, name: str, given: Any) -> Any:
    """An option as given, or else as in the first run. It may not change."""
    own = job.kept.get(name)
    if own is None or given is None:
        return own if given is None else given
    if key(own) != key(given):
        raise changed(job, name, own, given)
    return given


def model_for(job: Job, saved: Any, model_class: type, **settings: Any) -> Any:
    """A new model, or the saved one. That keeps its settings: any that is given must agree."""
    given = {name: value for name, value in settings.items() if value is not None}
    with job.asking():
        fresh = model_class(**given)
    if saved is None:
        return fresh
    for name in given:
        if (own := getattr(saved, name)) != (wanted := getattr(fresh, name)):
            raise changed(job, name, own, wanted)
    return saved
