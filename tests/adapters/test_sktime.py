"""The sktime forecaster."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_series_equal
from sktime.forecasting.base import ForecastingHorizon
from sktime.forecasting.model_selection import ForecastingGridSearchCV
from sktime.split import ExpandingWindowSplitter
from sktime.transformations.boxcox import LogTransformer
from sktime.utils.estimator_checks import check_estimator

import analogon as an
from analogon.adapters.sktime import AnalogonForecaster

RNG = np.random.default_rng(0)
MONTHS = pd.period_range("2010-01", periods=66, freq="M")
X = pd.DataFrame(RNG.normal(size=(66, 2)), MONTHS, ["a", "b"])
Y = (30 + 5 * np.sin(np.arange(66) * np.pi / 6) + X["a"]).rename("sales")


def test_sktimes_own_checks():
    results = check_estimator(AnalogonForecaster(), raise_exceptions=False, verbose=False)
    assert len(results) > 100
    assert {name: outcome for name, outcome in results.items() if outcome != "PASSED"} == {}


@pytest.mark.parametrize("in_fit", [None, [1, 2], [2, 6]])
@pytest.mark.parametrize("index", [MONTHS, MONTHS.to_timestamp(), pd.RangeIndex(5, 71)])
def test_it_gives_the_models_forecast_whatever_fit_was_told(index, in_fit):
    y, x = Y.set_axis(index), X.set_axis(index)
    model = AnalogonForecaster().fit(y[:60], x[:60], fh=in_fit)
    expected = an.Forecaster(horizon=6).fit(y[:60], x[:60], time=index[:60]).forecast(x[60:]).mean
    found = model.predict([2, 6], x[["b", "a"]][60:])
    assert list(found.index) == list(index[[61, 65]])
    assert_array_equal(found, expected.iloc[[1, 5]])
    assert_series_equal(model.predict(ForecastingHorizon(found.index, False), x), found)


@pytest.mark.parametrize(("coverage", "levels"), [(0.9, (0.05, 0.95)), (0.5, (0.25, 0.75))])
def test_intervals_are_the_models_quantiles(coverage, levels):
    found = AnalogonForecaster().fit(Y, fh=[1, 2, 3]).predict_interval(coverage=coverage)
    assert_array_equal(
        found, an.Forecaster(horizon=3, quantiles=levels).fit(Y).forecast().quantiles
    )


def test_in_sample_predictions_do_not_see_their_own_row():
    found = AnalogonForecaster().fit(Y, X).predict_residuals(Y, X)
    assert np.isnan(found.iloc[0])
    assert_array_equal(found[1:], (Y - an.Forecaster().run(Y, X).predictions)[1:])


def test_updates_equal_one_fit_and_a_revision_replaces_the_past():
    def forecast(model):
        return model.predict([1, 2], X[60:62])

    model = AnalogonForecaster().fit(Y[:40], X[:40], fh=[1, 2])
    inner = model.model_._core
    model.update(Y[40:50], X[40:50]).update(Y[45:60], X, update_params=False)
    assert model.model_._core is inner  # it went on, and did not start again
    assert_series_equal(forecast(model), forecast(AnalogonForecaster().fit(Y[:60], X[:60])))
    revised = pd.concat([Y[:55], Y[55:60] + 3])
    model.update(revised[55:], X[55:60])
    assert_series_equal(forecast(model), forecast(AnalogonForecaster().fit(revised, X[:60])))


def test_inputs_for_other_periods_are_refused():
    model = AnalogonForecaster().fit(Y[:60], X[:60])
    with pytest.raises(ValueError, match="X has no row for 2015-02"):
        model.predict(2, X[:61])
    with pytest.raises(ValueError, match="X is missing"):
        model.predict(2)
    with pytest.raises(ValueError, match="X has no row for 2015-01"):
        model.update(Y[60:])


def test_rolling_back_over_rows_that_were_fitted_does_not_look_ahead():
    cv = ExpandingWindowSplitter(fh=1, initial_window=1)
    found = AnalogonForecaster().fit(Y).update_predict(Y[60:], cv)
    assert_array_equal(found, an.Forecaster().run(Y).predictions[61:])


def test_it_works_in_a_pipeline_and_a_search():
    search = ForecastingGridSearchCV(
        LogTransformer() * AnalogonForecaster(season=12),
        cv=ExpandingWindowSplitter(fh=[1, 2, 3], initial_window=48, step_length=6),
        param_grid={"AnalogonForecaster__experts": ["partition", "auto"]},
        backend=None,
        error_score="raise",
    )
    assert search.fit(Y).best_params_ == {"AnalogonForecaster__experts": "auto"}


@pytest.mark.parametrize(
    "index",
    [pd.bdate_range("2024", periods=123).to_period("D"), pd.Index(range(0, 246, 2))],
    ids=["days without weekends", "even numbers"],
)
def test_forecasts_are_for_the_times_asked_where_sktime_counts_other_steps(index):
    X = pd.DataFrame({"x": np.random.default_rng(0).normal(size=123)}, index)
    y = 10 * X["x"] + np.arange(123) % 6
    fh = ForecastingHorizon(index[120:], is_relative=False)
    found = AnalogonForecaster().fit(y.iloc[:120], X.iloc[:120], fh).predict(X=X.iloc[120:])
    model = an.Forecaster(horizon=3, quantiles=(0.05, 0.95))
    model.fit(y.iloc[:120], X.iloc[:120], time=index[:120])
    assert_array_equal(found, model.forecast(X.iloc[120:]).mean)


@pytest.mark.parametrize("fitted", [["a", "b"], ["b", "a"]])
def test_update_keeps_the_columns_in_the_order_of_fit(fitted):
    def fit(rows):
        return AnalogonForecaster(past_only=[0]).fit(Y[:rows], X[fitted][:rows], fh=[1, 2])

    updated = fit(50).update(Y[50:60], X[fitted[::-1]][50:60])
    assert_series_equal(updated.predict(X=X[60:62]), fit(60).predict(X=X[60:62]))


@pytest.mark.parametrize("step", ["15min", "1D"])
@pytest.mark.parametrize("with_freq", [True, False])
def test_durations_give_the_forecasts_of_dates(step, with_freq):
    durations = pd.timedelta_range(0, periods=66, freq=step)
    dates = pd.date_range("1970", periods=66, freq=step)

    def trained(index):
        y, x = Y.set_axis(index), X.set_axis(index)
        return AnalogonForecaster().fit(y[:50], x[:50], fh=[1, 3]).update(y[50:60], x[50:60]), x

    model, x = trained(durations if with_freq else pd.TimedeltaIndex(list(durations)))
    twin, dated_x = trained(dates)
    for method in "predict", "predict_quantiles":
        found = getattr(model, method)([-2, 1, 3], x)
        assert list(found.index) == list(durations[[57, 60, 62]])
        assert_array_equal(found, getattr(twin, method)([-2, 1, 3], dated_x))
    assert_series_equal(model.predict(durations[[1, 3]], x), model.predict([1, 3], x))
    with pytest.raises(ValueError, match="holidays needs dates"):
        AnalogonForecaster(holidays="US").fit(Y.set_axis(durations))
