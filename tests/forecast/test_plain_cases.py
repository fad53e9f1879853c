"""Series on which a planner knows the right forecast at a glance."""

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support.series import seasonal

YEAR = [98, 103, 100, 97, 102, 99, 101, 104, 96, 100, 102, 1000]


def forecast(values, horizon, unit="MS", **settings):
    """The mean, and the ends of the 90% interval."""
    dates = pd.date_range("2015-01-01", periods=len(values), freq=unit)
    model = an.Forecaster(horizon=horizon, quantiles=(0.05, 0.95), **settings)
    made = model.fit(np.array(values, float), time=dates).forecast()
    return np.asarray(made.mean), *np.asarray(made.quantiles).T


@pytest.mark.parametrize("years", [2, 3, 5])
def test_a_december_peak_is_forecast(years):
    np.testing.assert_allclose(forecast(YEAR * years, 12)[0], YEAR, rtol=0.02, atol=10)


def test_bulk_orders_count():
    mean = forecast([0, 0, 1, 0, 0, 0, 0, 1] + [0] * 12 + [50] + [0] * 8 + [45, 0, 0], 6)[0]
    assert 9 < mean.sum() < 40


@pytest.mark.parametrize("experts", ["auto", "fast"])
def test_the_mean_of_intermittent_demand_adds_up(experts):
    y = 5.0 * (np.random.default_rng(0).random(4000) < 0.05)
    run = an.Forecaster(experts, horizon=3).run(y)
    for step in 1, 3:
        assert run.ahead(step)[2000:].mean() == pytest.approx(0.25, rel=0.15)


@pytest.mark.parametrize("chance", [0.02, 0.05, 0.2])
def test_four_weeks_of_intermittent_demand_add_up(chance):
    random = np.random.default_rng(1)
    sales = (random.random((150, 365)) < chance) * (1 + random.poisson(3, (150, 365)))
    total = np.mean([forecast(y, 28, "D")[0].sum() for y in sales])
    assert total == pytest.approx(28 * chance * 4, rel=0.15)


def test_a_blip_after_zeros_gives_a_positive_mean_and_a_wide_interval():
    mean, low, high = forecast([0] * 30 + [5], 1)
    assert low[0] < 0.5 < mean[0] < 5 <= high[0]


@pytest.mark.parametrize("sales", [[4, 0], [1, 0, 0], [0, 2, 0, 0, 0], [3, 0, 0, 0, 1, 0]])
def test_a_few_small_sales_give_a_small_mean(sales):
    assert forecast(sales, 12)[0].max() < 1.1 * max(sales)


def test_a_launch_has_an_interval_that_reaches_it():
    assert (forecast([0] * 30 + [3, 25], 3)[2] >= 25).all()


def test_a_line_goes_on_in_a_narrow_interval():
    mean, low, high = forecast(range(100, 580, 10), 24)
    np.testing.assert_allclose(mean, range(580, 820, 10), rtol=0.015)
    assert 780 < low[-1] <= high[-1] < 840
    np.testing.assert_allclose(forecast(range(10, 70, 10), 5)[0], range(70, 120, 10), rtol=0.05)


def test_steady_growth_goes_on():
    mean, low, high = forecast(100 * 1.02 ** np.arange(120), 60)
    assert (np.diff(mean) > 0).all()
    assert ((low <= mean) & (mean <= high)).all()
    assert mean[-1] == pytest.approx(3463, rel=0.1)


@pytest.mark.parametrize("seed", range(4))
def test_a_lawful_series_stays_near_its_least_squares_fit(seed):
    random, days = np.random.default_rng(seed), pd.date_range("2021-01-01", periods=1300)
    time, turn = np.arange(1300), 2 * np.pi * np.arange(1300) / 365.2425
    terms = np.c_[np.eye(7)[time % 7], time / 1000, np.cos(turn), np.sin(2 * turn), days.day == 3]
    y = terms @ np.r_[random.normal(50, 5, 7), 20, 15, 5, 40] + random.normal(0, 2, 1300)
    fitted = terms[1000:] @ np.linalg.lstsq(terms[:1000], y[:1000], rcond=None)[0]
    mean = an.Forecaster(horizon=300).fit(y[:1000], time=days[:1000]).forecast().mean
    assert np.abs(mean - fitted).mean() < 1


def test_a_late_departure_is_not_held_to_the_law():
    y = 100 + np.arange(400) / 10 + np.random.default_rng(0).normal(size=400)
    y[-8:] += 5
    assert (forecast(y, 7, "D")[0] > 142).all()  # the line is at 140


def test_a_slowing_rise_has_a_smooth_path():
    path = np.append(260, forecast([40, 95, 130, 180, 210, 260], 5)[0])
    assert (np.diff(path) > 0).all()
    assert np.abs(np.diff(path, 2)).max() < 20


def test_falling_counts_never_go_below_zero():
    mean, low, _ = forecast([300, 240, 190, 150, 100, 70, 40], 12)
    assert low.min() >= 0
    assert mean[:3].max() < 50


@pytest.mark.parametrize("rows", [202, 203, 205])
def test_a_viral_spike_has_a_wide_interval(rows):
    y = np.r_[np.random.default_rng(0).poisson(5, 200), 900, 2500, 6000, 2000, 700][:rows]
    mean, low, high = forecast(y, 3, "D")
    assert low.min() >= 0
    assert (high - low > 0.5 * y[-1]).all()
    assert (mean > 50).all()


def test_a_new_level_has_an_interval_that_reaches_the_old():
    y = seasonal(300, 0) + 1000 * (np.arange(300) >= 296)
    mean, low, high = forecast(y, 7, "D")
    assert np.abs(mean - 1010).max() < 10
    assert ((low < 20) & (high > 1000)).all()


def test_temperatures_cross_zero_unless_bounded():
    autumn = 21 - np.arange(60) / 3 + np.random.default_rng(0).normal(0, 0.3, 60)
    assert forecast(autumn, 14, "D")[0][-1] < -1
    assert forecast(autumn, 14, "D", bounds=(0, None))[1].min() == 0


@pytest.mark.parametrize("days_before", [1, 5, 20, 200])
def test_a_day_closed_four_years_running_is_closed_again(days_before):
    days = pd.date_range("2019-01-01", "2023-12-25")
    sales = np.random.default_rng(0).normal(1000, 30, len(days)).round()
    y = pd.Series(np.where((days.month == 12) & (days.day == 25), 0, sales), days)
    mean = an.Forecaster(horizon=days_before + 1).fit(y[:-days_before]).forecast().mean
    assert mean["2023-12-25"] < 100
    np.testing.assert_allclose(mean.drop("2023-12-25"), 1000, rtol=0.05)


def test_flagged_days_of_closure_do_not_lower_the_next_week():
    y = np.r_[np.random.default_rng(0).poisson(50, 200), [0] * 10]
    days = pd.date_range("2022-01-01", periods=210)
    model = an.Forecaster(horizon=7).fit(y, np.arange(210) >= 200, time=days)
    np.testing.assert_allclose(model.forecast(np.zeros(7)).mean, 50, rtol=0.15)


def test_a_yearly_peak_in_hourly_data_is_kept():
    hours = pd.date_range("2020-01-01", "2023-12-24 20:00", freq="h")
    noise = np.random.default_rng(0).normal(0, 3, len(hours))
    peak = 500 * ((hours.month == 12) & (hours.day == 25))
    y = pd.Series(100 + 20 * np.sin(2 * np.pi * hours.hour / 24) + noise + peak, hours)
    model = an.Forecaster(horizon=40).fit(y)
    mean = model.forecast().mean
    assert mean["2023-12-25"].mean() == pytest.approx(600, rel=0.15)
    assert mean["2023-12-26"].max() < 160
    assert len(model.outliers.rows) == 0


def test_the_first_of_the_month_is_learnt():
    days = pd.date_range("2021-01-01", "2023-12-20")
    noise = np.random.default_rng(0).normal(0, 10, len(days))
    y = pd.Series(200 + 300 * (days.day == 1) + noise, days)
    mean = an.Forecaster(horizon=14).fit(y).forecast().mean
    np.testing.assert_allclose(mean, 200 + 300 * (mean.index.day == 1), rtol=0.07)


def test_the_last_business_day_of_the_month_is_learnt():
    days = pd.bdate_range("2022-01-03", "2023-12-29")
    closing = np.append(np.diff(days.month) != 0, True)
    y = pd.Series(50 + 80 * closing + np.random.default_rng(0).normal(0, 3, len(days)), days)
    mean = an.Forecaster(horizon=45).fit(y[:-45]).forecast().mean
    np.testing.assert_allclose(mean, 50 + 80 * closing[-45:], rtol=0.12)


@pytest.mark.parametrize("months", [25, 28, 30, 33])
def test_a_yearly_shape_is_kept_a_year_ahead(months):
    days = pd.date_range("2021-01-01", periods=months * 30 + 365)
    usual = pd.Series(11 - 10 * np.cos(2 * np.pi * (days.day_of_year - 15) / 365.25), days)
    y = usual + np.random.default_rng(0).normal(0, 2, len(days))
    mean = an.Forecaster(horizon=365).fit(y[:-365]).forecast().mean
    assert (mean - usual[-365:]).groupby(mean.index.month).mean().abs().max() < 2.5


def test_a_season_that_is_not_whole_stays_in_step():
    weeks = np.arange(700)
    y = 10 * np.exp(20 * (np.cos(2 * np.pi * weeks / 52.18) - 1))
    y += np.random.default_rng(0).normal(0, 0.3, 700)
    for season in 52.18, None:
        mean = an.Forecaster(season=season, horizon=156).fit(y[:-156]).forecast().mean
        assert np.sqrt(np.mean((mean - y[-156:]) ** 2)) < 0.55


def test_a_stray_saturday_leaves_the_week_in_step():
    days = pd.bdate_range("2023-01-02", periods=305)
    y = pd.Series(10.0 * days.day_of_week + np.random.default_rng(0).normal(size=305), days)
    past = pd.concat([y[:300], pd.Series([25.0], [days[294] + pd.Timedelta(days=1)])])
    np.testing.assert_allclose(an.Forecaster(horizon=5).fit(past).forecast().mean, y[300:], atol=4)


def test_fourteen_rows_of_tourism_do_as_well_as_last_year(data_folder):
    path = data_folder.parent / "suite/data/tourism_monthly.parquet"
    if not path.exists():
        pytest.skip("tourism_monthly is not redistributable, and ../shared/suite lacks it")
    errors = []
    for _, y in pd.read_parquet(path).groupby("unique_id")["y"]:
        past, future = np.split(y.to_numpy(), [-24])
        mean = an.Forecaster(season=12, horizon=24).fit(past[-14:]).forecast().mean
        scale = np.abs(past[12:] - past[:-12]).mean()
        errors.append([np.abs(f - future).mean() / scale for f in (mean, np.tile(past[-12:], 2))])
    ours, seasonal_naive = np.mean(errors, axis=0)
    assert ours <= seasonal_naive


@pytest.mark.parametrize("horizon", [1, 14])
def test_an_interval_is_as_wide_as_a_promotion_needs(horizon):
    random = np.random.default_rng(0)
    offer = random.random(4000) < 0.1
    y = random.poisson(40 * np.where(offer, 4, 1) * np.exp(random.normal(0, 0.15, 4000)))
    run = an.Forecaster(horizon=horizon, quantiles=(0.05, 0.95)).run(y, offer)
    low, high = run.quantiles(horizon).T
    inside = pd.Series((low <= y) & (y <= high))[1000:]
    assert inside.groupby(offer[1000:]).mean().between(0.84, 0.95).all()


def test_inputs_that_multiply_or_act_together_are_learnt():
    random = np.random.default_rng(0)
    X = (random.random((914, 5)) < 0.3).astype(float)
    level = 100 * 1.002 ** np.arange(914)
    usual = level * (1 + X[:, 0]) * (1 + X[:, 3] * X[:, 4])
    y = usual * np.exp(random.normal(0, 0.03, 914))
    mean = an.Forecaster(horizon=14).fit(y[:900], X[:900]).forecast(X[900:]).mean
    np.testing.assert_allclose(mean, usual[900:], rtol=0.08)


@pytest.mark.parametrize("step", [5, 30])
def test_a_value_a_million_times_too_large_does_no_lasting_harm(step):
    y = seasonal(900, 0)
    wild = np.where(np.arange(900) == 400, 1e6 * y, y)
    clean, hurt = (an.Forecaster(season=7, horizon=step).run(v).ahead(step) for v in (y, wild))
    assert np.mean((hurt - y)[600:] ** 2) < 1.2 * np.mean((clean - y)[600:] ** 2)


def test_the_reported_files_are_forecast_as_a_planner_expects(data_folder):
    def ahead(name, horizon, zone=None):
        path = data_folder.parent / "cases" / f"{name}.csv"
        y = pd.read_csv(path, index_col=0, parse_dates=True).iloc[:, 0].tz_localize(zone)
        return an.Forecaster(horizon=horizon, quantiles=(0.95,)).fit(y).forecast()

    assert ahead("first_of_month", 14).mean["2024-01-01"] == pytest.approx(500, rel=0.05)
    year = ahead("yearly_cycle_28_months", 365).mean
    np.testing.assert_allclose(year.groupby(year.index.month).mean()[[7, 1]], [21, 1], atol=2)
    day = ahead("clock_change", 20, "Europe/Berlin").mean
    np.testing.assert_allclose(day[day.index.hour.isin([7, 8, 16, 17])], [10, 30, 30, 10], atol=1)
    assert (np.asarray(ahead("zeros_then_launch", 3).quantiles) >= 25).all()
    np.testing.assert_allclose(ahead("straight_line", 5).mean, range(70, 120, 10), rtol=0.02)
