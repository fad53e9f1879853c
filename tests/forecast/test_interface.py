"""Settings, explanations, results, pictures and the saved format."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import analogon as an
from support.damage import relearnt
from support.series import driven, seasonal
from support.subject import days

SALES = pd.Series(seasonal(400, 0), pd.DatetimeIndex(days(400)))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"season": 0}, "season is 0"),
        ({"season": 1.5}, "season is 1.5"),
        ({"season": range(2, 10**12)}, "more than 4"),
        ({"horizon": 0}, "horizon is 0"),
        ({"horizon": 10**9}, "1 to 1,000"),
        ({"quantiles": (5, 95)}, "between 0 and 1"),
        ({"quantiles": (0.5, 0.5)}, "distinct"),
        ({"max_history": 3}, "max_history is 3"),
        ({"experts": "best"}, "'best'.*'auto'"),
        ({"experts": [an.experts.Pooled()]}, "Pooled"),
        ({"experts": an.experts.Kernel(range(1, 2000))}, "at most 10,000"),
        ({"rule": "hedge"}, "rule is 'hedge'"),
        ({"rule": an.rules.Randomized()}, "Randomized"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        an.Forecaster(**settings)


def test_jobs_too_large_are_refused_before_they_start():
    with pytest.raises(ValueError, match=r"GB.*shorten the horizon"):
        an.Forecaster(horizon=1000).fit(np.zeros(3), np.zeros((3, 2000)))
    model = an.Forecaster("fast", horizon=100, quantiles=np.linspace(0.01, 0.99, 99))
    with pytest.raises(ValueError, match="use fit"):
        model.run(np.zeros(60_000))
    assert model.n_rows == 0


def test_a_value_past_the_published_bound_is_refused():
    with pytest.raises(ValueError, match=r"row 1.*bound is 1"):
        an.Forecaster("partition", an.rules.Exponential(bound=1)).run([0.5, 2])


@pytest.mark.parametrize(
    "rule", [an.rules.MLPoly(), an.rules.BOA(), an.rules.FixedShare(), an.rules.Ridge()], ids=repr
)
def test_any_rule_mixes_the_experts(rule):
    assert an.Forecaster(rule=rule).run(SALES).rmse() < 1.15 * an.Forecaster().run(SALES).rmse()


@pytest.mark.parametrize("inputs", [False, True])
@pytest.mark.parametrize("experts", ["auto", "fast", "partition", "kernel", ["fast", "nearest"]])
def test_an_explanation_adds_up_to_the_prediction(experts, inputs):
    y, X = driven(401, 0)
    x = X[-1] if inputs else None
    model = an.Forecaster(experts).fit(y[:-1], X[:-1] if inputs else None, time=days(400))
    why = model.explain(x)
    weights, forecasts = (np.array(list(d.values())) for d in (why.weights, why.forecasts))
    assert why.prediction == model.predict(x)
    assert weights.sum() == pytest.approx(1)
    assert np.nansum(weights * forecasts) == pytest.approx(why.prediction)
    assert (why.matcher is None) == (experts == "fast")
    if why.matcher:
        np.testing.assert_array_equal(why.outcomes, y[why.rows])
        np.testing.assert_array_equal(np.array(why.times, "M8[D]"), days(400)[why.rows])
        assert why.match_weights.sum() == pytest.approx(1)
        assert why.matcher in repr(why)


def test_a_run_scores_and_describes_itself():
    run = an.Forecaster(horizon=2, quantiles=(0.1, 0.9)).run(SALES)
    low, high = run.quantiles(1).to_numpy().T
    assert run.rmse() == pytest.approx(np.sqrt(((run.predictions - SALES)[200:] ** 2).mean()))
    assert run.coverage() == SALES.between(low, high)[200:].mean()
    assert f"RMSE {run.rmse():.6g}" in repr(run)
    with pytest.raises(ValueError, match="step is 3"):
        run.ahead(3)


@pytest.mark.parametrize("y", [SALES, SALES.to_numpy()], ids=["dated", "plain"])
def test_each_result_draws_its_own_numbers(y):
    model = an.Forecaster(horizon=7, quantiles=(0.05, 0.25, 0.75, 0.95))
    run = model.run(y)
    forecast, why = model.forecast(), model.explain()
    try:
        ax = forecast.plot()
        np.testing.assert_array_equal(ax.lines[1].get_ydata(), forecast.mean)
        assert len(ax.collections) == 2
        drawn = run.plot(step=3, rows=50).lines[1].get_ydata()
        np.testing.assert_array_equal(drawn, np.asarray(run.ahead(3))[-50:])
        lines = {line.get_label(): line.get_ydata() for line in why.plot().lines}
        assert lines["prediction"][0] == why.prediction
        assert lines["the present"][-2] == SALES.iloc[-1]
    finally:
        plt.close("all")
    assert f"{np.asarray(forecast.mean)[0]:.6g}" in repr(forecast)


def saved_model():
    """What the fixtures hold."""
    y, X = driven(60, 0)
    model = an.Forecaster(horizon=2, quantiles=(0.1, 0.9), past_only="visits", max_history=48)
    return model.fit(y, pd.DataFrame(X, columns=["price", "visits"]), time=days(60))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_saved_model_of_each_format_opens_with_its_whole_record(version):
    loaded = an.load(Path(__file__).with_name(f"forecaster_format_{version}.npz"))
    assert np.isfinite(np.asarray(loaded.forecast(np.zeros((2, 2))).mean)).all()
    loaded, rebuilt = relearnt(loaded), relearnt(saved_model())
    assert (loaded.n_rows, loaded.seasons, loaded.past_only) == (60, (7,), ("visits",))
    y, X = (array[60:] for array in driven(90, 0))
    found, expected = (model.run(y, X, time=days(90)[60:]) for model in (loaded, rebuilt))
    # The first is made a row before the save, from rows that format 1 had already dropped.
    held = slice(1 if version == 1 else 0, None)
    np.testing.assert_allclose(found.ahead(2)[held], expected.ahead(2)[held], rtol=1e-5)
    np.testing.assert_allclose(found.quantiles(2)[held], expected.quantiles(2)[held], rtol=1e-5)
