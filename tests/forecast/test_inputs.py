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


@pytest.mark.parametrize("effect", [50, 100, 1000, -1e6])
def test_a_rare_event_is_learnt_from_three_cases(effect):
    y, flag = seasonal(700, 0), np.isin(np.arange(700), [90, 333, 520])
    model = an.Forecaster(season=7, horizon=3).fit(y + effect * flag, flag)
    np.testing.assert_allclose(
        model.forecast([0, 0, 1]).mean - 10, [0, 0, effect], atol=0.1 * abs(effect) + 4
    )


@pytest.mark.parametrize("row", [60, 100])
def test_a_true_event_does_not_excuse_a_wild_value(row):
    flag = np.arange(500) % 40 == 20
    y = seasonal(500, 0) + 15 * flag
    wild = y.copy()
    wild[row] *= 1e6
    assert mse(y, an.Forecaster(season=7).run(wild, flag).predictions, row + 200) < 0.6


def test_one_wild_value_on_the_day_of_an_event_is_no_effect():
    y, flag = seasonal(700, 0), np.arange(700) % 50 == 9
    y[309:311] = 1e7
    assert np.abs(an.Forecaster(season=7).run(y, flag).predictions[311:]).max() < 20


@pytest.mark.parametrize(("rows", "inputs"), [(30, 1), (60, 5), (120, 10)])
def test_several_strong_inputs_are_found_on_few_rows(rows, inputs):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows + 20, inputs))
    y = 10 * X.sum(axis=1) + random.normal(size=len(X))
    assert mse(y, an.Forecaster(horizon=4).run(y, X).ahead(4), rows) < 4  # the inputs' is 100 each


def test_rows_with_the_same_labels_in_another_order_are_refused():
    y, X = driven(30, 0)
    with pytest.raises(ValueError, match="X has the index of y in another order"):
        an.Forecaster().fit(pd.Series(y), pd.DataFrame(X)[::-1])
    with pytest.raises(ValueError, match="X has the index of y in another order"):
        an.Forecaster().fit(pd.Series(y), {"price": pd.Series(X[:, 0])[::-1]})
    with pytest.raises(ValueError, match="time has the index of y in another order"):
        an.Forecaster().fit(pd.Series(y), time=pd.Series(range(30))[::-1])


def test_a_coming_holiday_is_a_gap_where_the_past_had_some():
    y, X = driven(65, 0)
    dates = pd.bdate_range("2022-01-03", periods=65)
    y, table = pd.Series(y, dates)[:60], pd.DataFrame(X, dates)
    coming = table[60:].drop(dates[62])
    with pytest.raises(ValueError, match=r"no row for 2022-03-30.*NaN"):
        an.Forecaster(horizon=5).fit(y, table[:60]).forecast(coming)
    model = an.Forecaster(horizon=5).fit(y.drop(dates[20]), table[:60].drop(dates[20]))
    assert_same(model.forecast(coming).mean, model.forecast(coming.reindex(dates[60:])).mean)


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
