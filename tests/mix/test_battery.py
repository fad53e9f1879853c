from functools import partial

import pytest

import analogon as an
from support.battery import Battery, Delays, Subject
from support.forecasts import forecasts, votes

SUBJECTS = [
    Subject("default", an.Combiner, forecasts, late_outcomes=True),
    Subject("ridge", partial(an.Combiner, an.rules.Ridge()), forecasts, late_outcomes=True),
    Subject(
        "labels",
        partial(an.Combiner, an.rules.Randomized(seed=3)),
        votes,
        numbers=False,
        late_outcomes=True,
    ),
]


class TestCombiner(Battery, Delays):
    @pytest.fixture(params=SUBJECTS, ids=str)
    def subject(self, request):
        return request.param
