"""--state: the model that a job goes on from."""

from typing import Any

import analogon
from analogon._cli.job import Job
from analogon._cli.words import option_for


def saved_model(job: Job, model_class: type) -> Any:
    """The model in the state file, or None if there is no such file yet."""
    if job.state is None or not job.state.exists():
        return None
    model = analogon.load(job.state)
    if type(model) is not model_class:
        raise ValueError(
            f"{job.state} holds the model of another verb ({type(model).__name__}); give another "
            "--state"
        )
    return model


def model_for(job: Job, saved: Any, model_class: type, **settings: Any) -> Any:
    """A new model, or the saved one. That keeps its settings: any that is given must agree."""
    given = {name: value for name, value in settings.items() if value is not None}
    with job.asking():
        fresh = model_class(**given)
    if saved is None:
        return fresh
    for name in given:
        if (own := getattr(saved, name)) != (wanted := getattr(fresh, name)):
            raise ValueError(
                f"{job.state} was made with {name} {own!r}, not {wanted!r}; leave out "
                f"{option_for(name)}, or give another --state"
            )
    return saved
