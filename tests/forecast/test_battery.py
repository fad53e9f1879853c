from functools import partial

import pytest

import analogon as an
from support.battery import Battery, Subject
from support.series import driven, seasonal


def alone(n, seed):
    return (seasonal(n, seed),)


# The season is given, since the battery compares dated runs with undated ones.
model = partial(an.Forecaster, season=7)
SMALL_GRIDS = [an.experts.Partition(), an.experts.Nearest(2, 0.2), an.experts.Kernel(1, 0.5, True)]
SUBJECTS = [
    Subject("auto", partial(model, horizon=3, quantiles=(0.1, 0.9)), alone, tolerance=1e-6),
    Subject("fast", partial(model, "fast"), alone, tolerance=1e-6),
    Subject("inputs", partial(model, horizon=2, past_only=[1]), driven, tolerance=1e-6),
    Subject("matched means", partial(model, SMALL_GRIDS, horizon=2), driven),
]


class TestForecaster(Battery):
    @pytest.fixture(params=SUBJECTS, ids=str)
    def subject(self, request):
        return request.param
