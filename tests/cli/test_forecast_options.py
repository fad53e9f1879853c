"""The planner's options of `analogon forecast`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analogon as an

DAYS = pd.date_range("2023-01-01", periods=207, name="date")
RANDOM = np.random.default_rng(0)
OFFERS = RANDOM.choice(["", "tv", "=mail"], len(DAYS), p=[0.7, 0.15, 0.15])
SALES = (100 + 40 * (OFFERS == "tv") + RANDOM.normal(size=len(DAYS))).round(2)
FRAME = pd.DataFrame({"sales": SALES, "offer": OFFERS}, DAYS)


def write(known, frame=FRAME, first=0):
    frame = frame[: known + 7].copy()
    frame.iloc[known:, 0] = np.nan
    frame[first:].to_csv("in.csv")


def test_the_options_give_what_python_gives(cli):
    write(200)
    found = cli.json(
        "forecast in.csv --inputs offer --holidays US --bounds ,135 --season 7,30.44 --total 5 "
        "--step 3 --sample 20 -o out.csv"
    )
    settings = {"holidays": "US", "bounds": (None, 135), "season": (7, 30.44)}
    model = an.Forecaster(horizon=7, quantiles=(0.05, 0.95), **settings)
    forecast = model.fit(FRAME["sales"][:200], FRAME[["offer"]][:200]).forecast(FRAME[["offer"]])
    assert found["mean"] == forecast.mean.tolist()
    assert list(found["total"]["quantiles"].values()) == forecast.total(5).quantiles.tolist()
    assert sum(found["parts"].values()) == pytest.approx(found["mean"][2])
    assert 30.44 in found["read"]["season"]
    paths = pd.read_csv("out.csv").filter(like="path").T
    np.testing.assert_allclose(paths, forecast.sample(20, seed=0))


def test_a_state_keeps_the_settings_and_takes_corrections(cli):
    Path("days.csv").write_text("date,name\n2023-03-01,fair\n2023-07-21,fair\n")
    options = "--inputs offer --holidays days.csv --bounds 0,"
    wrong = FRAME.copy()
    wrong.iloc[180, 0] = 1e8
    write(190, wrong)
    assert "Outliers: 1 row" in cli.text(f"forecast in.csv {options} --state s")
    assert cli.json("forecast in.csv --state s")["outliers"] == [
        {"time": "2023-06-30", "value": 1e8}
    ]
    write(200, first=170)
    assert "give --revise to relearn" in cli.error("forecast in.csv --state s")
    assert "was made with bounds" in cli.error("forecast in.csv --state s --bounds 1,")
    revised = cli.json("forecast in.csv --state s --revise")
    write(200)
    assert revised["mean"] == cli.json(f"forecast in.csv {options}")["mean"]
    assert revised["outliers"] == []


def test_only_new_rows_raise_alerts(cli):
    odd = FRAME.copy()
    odd.iloc[195, 0] = 300
    write(190, odd)
    cli.text("forecast in.csv --inputs offer --state s")
    write(200, odd)
    (alert,) = cli.json("forecast in.csv --state s --surprise")["alerts"]
    assert (alert["time"], alert["value"]) == ("2023-07-15", 300)
    assert "below 0.001: none" in cli.text("forecast in.csv --state s --surprise")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sample 5", "give --output"),
        ("--total 8", "--total is 8, and the horizon is 7"),
        ("--step 8", "--step is 8"),
        ("--bounds low,high", "--bounds is 'low,high'"),
        ("--bounds 5,1", "--bounds is"),
        ("--holidays Narnia", "--holidays is 'Narnia'"),
        ("--alert-level 5", "give a probability"),
        ("--total 2 --experts fast", "leave out --experts"),
        ("--holidays US --time none", "needs the dates"),
    ],
)
def test_a_refusal_names_the_option(cli, options, message):
    write(30)
    assert message in cli.error(f"forecast in.csv {options}")
