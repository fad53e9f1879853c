"""Side information: it helps, noise does not hurt, and the future's is matched by name and date."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support.series import driven, mse, seasonal
from support.subject import assert_same, state


@pytest.mark.parametrize("experts", ["auto", "fast"])
def test_inputs_help_at_every_horizon(experts):
    y, X = driven(1500, 0)
    run = an.Forecaster(experts, season=7, horizon=5).run(y, X)
    assert mse(y, run.ahead(1)) < 0.6  # the inputs' share of the variance is 8, and noise's 0.34
    assert mse(y, run.ahead(5)) < 0.6


@pytest.mark.parametrize("experts", ["auto", "fast"])
def test_a_promotion_does_not_blur_the_season(experts):
    y, promoted = seasonal(1500, 0), np.random.default_rng(1).random(1500) < 0.1
    model = partial(an.Forecaster, experts, season=7, horizon=7)
    plain, informed = model().run(y), model().run(y + 10 * promoted, promoted)
    assert all(informed.rmse(step) < 1.1 * plain.rmse(step) for step in (1, 7))


def test_a_past_only_input_is_used_up_to_the_origin():
    y, X = driven(1500, 0)
    run = an.Forecaster(season=7, horizon=2, past_only=[1]).run(y, X)
    assert mse(y, run.ahead(1)) < 0.6
    assert 3.5 < mse(y, run.ahead(2)) < 5  # column 1 acts a row later, with a variance of 4


def test_an_effect_of_any_shape_is_learnt():
    X = np.random.default_rng(1).uniform(-2, 2, (3000, 2))
    y = seasonal(3000, 0) + 3 * np.sin(2 * X[:, 0]) * np.sign(X[:, 1])
    model = an.Forecaster(season=7)
    assert model.run(y, X).rmse() < 0.55 * an.Forecaster(season=7).run(y).rmse()


@pytest.mark.parametrize("experts", ["auto", "fast"])
def test_twenty_columns_of_noise_cost_little(experts):
    def error(y, X):
        return mse(y, an.Forecaster(experts, season=7).run(y, X).predictions)

    y, X = driven(800, 0)
    noise = np.random.default_rng(2).normal(size=(800, 20))
    assert error(y, np.hstack([noise, X])) < 1.03 * error(y, X)
    assert error(y, noise) < 1.03 * error(y, None)


def test_the_experts_that_need_a_missing_input_sleep():
    y, X = driven(400, 0)
    explanation = an.Forecaster(season=7).fit(y, X).explain([np.nan, 0])
    needing = [name for name in explanation.forecasts if "inputs" in name]
    assert needing
    assert all(np.isnan(explanation.forecasts[name]) for name in needing)
    assert explanation.prediction == an.Forecaster(season=7).fit(y).predict()


@pytest.mark.parametrize("row", [2, 300])
def test_a_wild_input_does_not_poison_the_model(row):
    y, X = driven(900, 0)
    clean = an.Forecaster(season=7).run(y, X).predictions
    X[row, 0] *= 1e6
    found = an.Forecaster(season=7).run(y, X).predictions
    assert np.abs(found).max() < 100
    assert mse(y, found, row + 200) < 1.2 * mse(y, clean, row + 200)


class TestFutureInputs:
    y, X = driven(130, 0)
    dates = pd.date_range("2022-01-01", periods=130)
    table = pd.DataFrame(X, dates, ["price", "visits"])

    @pytest.fixture
    def model(self):
        model = an.Forecaster(horizon=3, past_only="visits")
        return model.fit(pd.Series(self.y, self.dates)[:120], self.table[:120])

    def test_they_are_matched_by_name_and_date(self, model):
        expected = model.forecast(self.X[120:123, :1]).mean
        for table in (
            self.table[120:123],
            self.table[["price"]],
            self.table[["visits", "price"]][::-1],
            self.table.assign(visits=99.0),
        ):
            assert_same(model.forecast(table).mean, expected)
        assert not np.allclose(model.forecast(self.table + 1).mean, expected)

    @pytest.mark.parametrize(
        ("table", "message"),
        [
            (None, "X is missing.*'price'"),
            (table[121:124], "no row for 2022-05-01"),
            (table[:122], "no row for 2022-05-03"),
            (table.rename(columns={"price": "cost"}), "'price'.*'cost'"),
            (table[["visits"]], "'price'"),
            (X[:2], "2 rows for a forecast of 3"),
            (table.assign(price=np.inf), "inf"),
        ],
    )
    def test_the_wrong_ones_are_refused(self, model, table, message):
        before = state(model)
        with pytest.raises(ValueError, match=message):
            model.forecast(table)
        assert state(model) == before

    def test_an_unknown_past_only_column_is_named(self):
        with pytest.raises(ValueError, match=r"'weather'.*'price', 'visits'"):
            an.Forecaster(past_only="weather").fit(self.y, self.table)
