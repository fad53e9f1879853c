"""The description of a sequential model that the battery tests."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Subject:
    """A model and its data. Override the methods for a model that is called in another way.

    `data(n, seed)` gives a tuple of arrays with n rows each: the outcomes, and then the table that
    goes with them, if any. A row of that tuple is what `predict` and `update` receive here.
    """

    name: str
    make: Callable  # make() is a new model; make(max_history=m) is one that forgets
    data: Callable
    rows: int = 120  # enough for the model to have something to lose
    numbers: bool = True  # the outcomes are numbers, not labels
    units: bool = True  # scaling or shifting all the data does the same to the predictions
    gaps: bool = True  # an absent date is a row of NaN; otherwise it is nothing
    late_outcomes: bool = False  # an outcome may fill an earlier NaN
    max_history: int | None = 32  # a limit that `make` accepts, or None if it takes none
    tolerance: float = 1e-9  # between instruction sets, relative to the largest prediction

    def run(self, model, *arrays, **options):
        return model.run(*arrays, **options)

    def fit(self, model, *arrays, **options):
        return model.fit(*arrays, **options)

    def update(self, model, *row, **options):
        model.update(*row, **options)

    def predict(self, model, *row, **options):
        """The prediction for the row, from what is known before its outcome."""
        return model.predict(*row[1:], **options)

    def predictions(self, result):
        """What `predict` would have given before each row."""
        return result.predictions

    def changed(self, outcomes):
        """Other valid outcomes, each different from the one given."""
        if self.numbers:
            return outcomes * 0.99 + 1e-3
        labels = np.unique(outcomes)
        return labels[(np.searchsorted(labels, outcomes) + 1) % len(labels)]

    def __str__(self):
        return self.name

    def outputs(self, model, arrays, **options):
        """The predictions of a run, as an array."""
        return np.asarray(self.predictions(self.run(model, *arrays, **options)))

    def trained(self, seed=0, dated=False, **settings):
        """A model that has learnt `rows` rows, on consecutive days if `dated`."""
        model = self.make(**settings)
        time = days(self.rows) if dated else None
        self.run(model, *self.data(self.rows, seed), time=time)
        return model

    def future(self, model):
        """What the model goes on to predict, which changes it. Equal models have equal futures."""
        return self.outputs(model, part(self.data(self.rows + 30, 0), slice(self.rows, None)))

    def blanked(self, arrays, rows):
        """The arrays with those rows missing."""
        copies = [a.astype(float if a.dtype.kind == "f" else object) for a in arrays]
        for copy in copies:
            copy[rows] = np.nan if copy.dtype.kind == "f" else None
        return tuple(copies)


def days(count):
    return np.datetime64("2021-03-01") + np.arange(count)


def part(arrays, rows):
    return tuple(array[rows] for array in arrays)


def state(model):
    """Everything that the model would save, as a value to compare."""
    header, arrays = model._snapshot()
    return pickle.loads(pickle.dumps(header)), {name: a.tobytes() for name, a in arrays.items()}


def assert_same(found, expected):
    """Equal to the last bit, with NaN equal to NaN."""
    found, expected = np.asarray(found), np.asarray(expected)
    assert found.shape == expected.shape
    if found.dtype == object:  # pandas 3 marks missing text with NaN
        found = np.where(found != found, None, found)
    np.testing.assert_array_equal(found, expected)
