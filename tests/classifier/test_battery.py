from functools import partial

import numpy as np
import pytest

import analogon as an
from support.battery import Battery, Delays, Subject
from support.label_streams import tickets, weather, words


class Probabilities(Subject):
    """Compares the probabilities too, which differ long before a prediction does."""

    def future(self, model):
        later = (array[self.rows :] for array in self.data(self.rows + 30, 0))
        return np.asarray(self.run(model, *later).probabilities)


class Late(Probabilities):
    """Every label is held back for three rows."""

    def run(self, model, *arrays, **options):
        return model.run(*arrays, delay=3, **options)

    def fit(self, model, *arrays, **options):
        return model.fit(*arrays, delay=3, **options)

    def update(self, model, *row, **options):
        model.update(*row, delay=3, **options)


GRIDS = [an.experts.Kernel(smooth=True), an.experts.Nearest(), an.experts.Correlation()]
PUBLISHED = partial(an.Classifier, experts="partition", rule=an.rules.Randomized(seed=3))
SUBJECTS = [
    Probabilities("default", an.Classifier, weather, numbers=False),
    Probabilities("fast", partial(an.Classifier, ["d", "a"], experts="fast"), words, numbers=False),
    Probabilities("published", PUBLISHED, weather, numbers=False),
    Probabilities("scans", partial(an.Classifier, experts=GRIDS), weather, rows=60, numbers=False),
]
LATE = Late("late", partial(an.Classifier, ["sun", "cloud", "rain"]), weather, numbers=False)
TEXT = Probabilities("text", an.Classifier, tickets, numbers=False)


class TestClassifier(Battery):
    @pytest.fixture(params=[*SUBJECTS, LATE, TEXT], ids=str)
    def subject(self, request):
        return request.param


class TestDelays(Delays):
    @pytest.fixture(params=[*SUBJECTS, TEXT], ids=str)
    def subject(self, request):
        return request.param
