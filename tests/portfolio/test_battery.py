from functools import partial

import pytest

import analogon as an
from support.battery import Battery, Subject
from support.markets import bouncing


class Market(Subject):
    def run(self, model, relatives, **options):
        return model.run(relatives=relatives, **options)

    def fit(self, model, relatives, **options):
        return model.fit(relatives=relatives, **options)

    def update(self, model, relatives, **options):
        model.update(relatives=relatives, **options)

    def predict(self, model, relatives, **options):
        if model.n_rows == 0:  # only a first row tells the model what the assets are
            return self.outputs(model._fresh(), [[relatives]])[0]
        return model.predict(**options)

    def predictions(self, result):
        return result.weights

    def changed(self, relatives):
        return relatives[..., ::-1] * 1.001


class LateMarket(Market):
    def predictions(self, result):
        return result.decisions


def market(name, *experts, **settings):
    make = partial(an.Portfolio, *experts, **settings)
    return (LateMarket if "delay" in settings else Market)(
        name, make, lambda n, seed: (bouncing(n, 4, seed),), units=False, gaps=False, tolerance=1e-5
    )


EVERY_FAMILY = [
    an.experts.Partition((1, 2), (1, 2)),
    an.experts.Kernel(2, (0.05, 0.1)),
    an.experts.Pooled(2),
    an.experts.BuyAndHold(),
]


class TestPortfolio(Battery):
    @pytest.fixture(
        params=[
            market("default", fee=0.001, n_jobs=2),
            market("capped", EVERY_FAMILY, max_weight=0.6, rule=an.rules.MLPoly()),
            market("late", fee=0.0001, delay=1, n_jobs=2),
            market(
                "late and rare",
                [*EVERY_FAMILY, an.experts.OLMAR(), an.experts.OnlineNewton()],
                fee=(0.001, 0, 0.002, 0),
                delay=3,
                rebalance=2,
                kelly=0.8,
            ),
        ],
        ids=str,
    )
    def subject(self, request):
        return request.param
