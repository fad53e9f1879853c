"""The accuracy that the benchmarks report, on real series and on chaotic ones."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import analogon as an
from analogon._forecaster.grids import PRESETS
from support.series import mse


def geometric_mean(values):
    return np.exp(np.mean(np.log(values)))


@pytest.fixture(scope="module")
def suite(real_data):
    """A row for each series and step: the peers' errors, ours, and our intervals' coverage."""
    peers = real_data("forecast_peers", "reference")
    for name, rows in peers.groupby("series"):
        column, season = rows.iloc[0][["column", "season"]]
        y = real_data(name)[column].to_numpy(float)[:6000]
        run = an.Forecaster(season=season, horizon=12, quantiles=(0.05, 0.95)).run(y)
        peers.loc[rows.index, "ours"] = [mse(y, run.ahead(step)) for step in rows.step]
        peers.loc[rows.index, "coverage"] = [run.coverage(step) for step in rows.step]
        peers.loc[rows.index, "fast"] = mse(y, an.Forecaster("fast", season=season).run(y).ahead(1))
    return peers


def test_the_suite_of_18_series(suite):
    one, twelve = suite[suite.step == 1], suite[suite.step == 12]
    assert geometric_mean(one.ours / one.best) <= 0.76
    assert (one.ours / one.best).max() <= 1.10
    assert geometric_mean(one.ours / one.auto_arima) <= 0.555
    assert geometric_mean(one.fast / one.auto_arima) <= 0.75
    assert geometric_mean(twelve.ours / twelve.best) <= 0.87
    assert (twelve.ours / twelve.best).max() <= 1.25
    assert suite[suite.rows >= 1000].coverage.between(0.87, 0.93).all()


@pytest.mark.parametrize(
    ("name", "target", "season", "step"),
    [("vic_elec_demand", "demand", 48, 12), ("bike_daily", "cnt", 7, 1)],
)
def test_real_inputs_help_and_noise_does_not_hurt(real_data, name, target, season, step):
    def error(X):
        return mse(y, an.Forecaster(season=season, horizon=step).run(y, X).ahead(step))

    table = real_data(name)[:3000]
    y, X = table[target].to_numpy(float), table.drop(columns=target).select_dtypes("number")
    informed = error(X)
    assert informed < 0.8 * error(None)
    noise = np.random.default_rng(0).normal(size=(len(y), 20))
    assert error(np.hstack([X, noise])) < 1.03 * informed


def henon(n):
    """A chaotic map, observed through noise of variance 1e-4."""
    y = np.zeros(n)
    for t in range(2, n):
        y[t] = 1 - 1.4 * y[t - 1] ** 2 + 0.3 * y[t - 2]
    return y + 0.01 * np.random.default_rng(0).normal(size=n)


def test_precedents_forecast_what_no_linear_model_can():
    y = henon(3000)
    assert an.Forecaster().run(y).rmse() < 0.05 * an.Forecaster("fast").run(y).rmse()


def test_the_bounded_search_is_as_accurate_as_the_exact_one():
    exact = [
        replace(grid, candidates=None) if isinstance(grid, an.experts.Analogue) else grid
        for grid in PRESETS["auto"]
    ]
    y = henon(12_000)
    assert an.Forecaster().run(y).rmse() ** 2 < 1.02 * an.Forecaster(exact).run(y).rmse() ** 2


@pytest.fixture(scope="module")
def benchmarks(data_folder):
    """The modules of benchmarks/, for the figures that they report."""
    if not (data_folder.parent / "suite").is_dir():
        pytest.skip("the real series are not redistributable, and ../shared lacks them")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).resolve().parents[2] / "benchmarks")
        yield import_module("planning"), import_module("suite"), import_module("panel")


def test_births_a_year_ahead_beat_last_year(benchmarks, data_folder):
    ratios = benchmarks[0].year_ahead_ratios(data_folder)
    assert np.mean(ratios) <= 0.95
    assert max(ratios) <= 1.4


def test_intervals_hold_at_every_hour(benchmarks, data_folder):
    assert benchmarks[0].coverage_by_hour(data_folder).between(0.84, 0.95).all()


@pytest.mark.parametrize("name", ["hospital", "car_parts"])
def test_the_quantiles_of_a_total_hold(benchmarks, data_folder, name):
    for level, (below, reached) in benchmarks[0].total_shares(data_folder, name, 6).items():
        assert below - 0.03 <= level <= reached + 0.03


def test_surprise_finds_each_known_event_and_little_else(benchmarks, data_folder):
    share, counts = benchmarks[0].taxi_alerts(data_folder)
    assert share <= 0.015
    assert all(counts.values())


@pytest.fixture(scope="module")
def suite_scores(benchmarks, data_folder):
    suite = benchmarks[1]
    return suite.scores(suite.tasks(data_folder), suite.EachSeries)


def test_the_public_suite_is_forecast_as_well_as_by_tirex(benchmarks, data_folder, suite_scores):
    totals = benchmarks[1].totals(data_folder, suite_scores, "TiRex", "All")
    assert all(row.ours <= row.theirs for row in totals)


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="the central 80% holds 82.8%")
def test_the_public_suite_is_covered_as_often_as_stated(suite_scores):
    assert 0.78 <= np.mean([own.coverage for own in suite_scores.values()]) <= 0.82


@pytest.fixture(scope="module")
def panel_scores(benchmarks, data_folder):
    suite = benchmarks[1]
    return suite.scores(suite.tasks(data_folder), suite.WholePanel)


def test_a_panel_forecasts_the_public_suite_better_still(benchmarks, data_folder, panel_scores):
    def ratios(peer):
        rows = benchmarks[1].published_rows(data_folder, panel_scores, peer)
        return {row.job: row.ours / row.theirs for row in rows}

    tirex = ratios("TiRex")
    assert tirex["All 24, geometric mean of WQL"] <= 0.96
    assert tirex["All 24, geometric mean of MASE"] <= 0.95
    assert max(ratio for job, ratio in tirex.items() if job.endswith(", WQL")) <= 1.2
    assert ratios("Chronos-2")["All 19, geometric mean of WQL"] <= 1.02
    assert 0.78 <= np.mean([own.coverage for own in panel_scores.values()]) <= 0.82


def test_young_series_beat_a_lone_forecaster_and_the_naive_rules(benchmarks, data_folder):
    errors = benchmarks[2].young_errors(data_folder)
    assert min(errors, key=errors.get) == "Panel"
