"""Each verb gives what its model gives in Python, and speaks of files and options."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support import sheets
from support.sheets import read, write

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def awaiting(frame, target, rows):
    """With no outcome in its last rows."""
    return frame.assign(**{target: frame[target].where(frame.index < len(frame) - rows)})


def test_the_demo(cli):
    co2 = pd.read_csv(EXAMPLES / "co2.csv", index_col=0, parse_dates=True).co2
    wanted = an.Forecaster(horizon=12, quantiles=(0.05, 0.95)).fit(co2).forecast()
    found = cli.json(f"forecast '{EXAMPLES / 'co2.csv'}' --horizon 12")
    assert found["mean"] == wanted.mean.tolist()
    assert found["quantiles"]["0.95"] == wanted.quantiles[0.95].tolist()
    assert found["time"] == list(wanted.mean.index.astype(str))
    assert (found["read"]["season"], found["read"]["missing"]) == ([12], 5)


def test_a_long_series_is_learnt_in_two_parts_with_the_same_result(cli):
    frame = sheets.sales(2100).drop(index=[99, 100, 500])
    run = (model := an.Forecaster("fast", horizon=2)).run(frame.set_index("date").sales)
    found = cli.json(f"forecast {write(frame)} --target sales --experts fast --horizon 2")
    assert found["mean"] == model.forecast().mean.tolist()
    errors = (run.predictions.to_numpy() - frame.sales)[-1000:]
    assert found["scores"]["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_forecast_takes_future_inputs_from_rows_with_no_target(cli):
    frame = sheets.sales().assign(lagged=lambda f: f.heat.shift(1))
    dated = frame.set_index("date")
    model = an.Forecaster(horizon=3, past_only=["lagged"], season=7)
    model.fit(dated.sales[:-3], dated[["heat", "lagged"]][:-3])
    write(awaiting(frame, "sales", 3))
    found = cli.json("forecast in.csv --inputs heat --past-only lagged --season 7 --explain")
    assert found["mean"] == model.forecast(dated[["heat"]][-3:]).mean.tolist()
    assert found["explanation"].startswith(f"Prediction {found['mean'][0]:.6g}")
    assert "4 rows ahead, and in.csv has 3" in cli.error(
        "forecast in.csv --target sales --inputs all --horizon 4"
    )
    write(awaiting(frame, "sales", 3).drop(index=57))
    assert "no row for 2023-03-18" in cli.error("forecast in.csv --target sales --inputs heat")


def test_an_absent_date_is_a_missing_value(cli):
    frame = sheets.sales()[["date", "sales"]]
    absent = cli.json(f"forecast {write(frame.drop(index=40))}")["mean"]
    frame.loc[40, "sales"] = np.nan
    assert absent == cli.json(f"forecast {write(frame)}")["mean"]


def test_forecasts_are_dated_as_the_file_is(cli):
    def ahead(times):
        frame = pd.DataFrame({"year": times, "v": np.arange(len(times)) % 3})
        return cli.json(f"forecast {write(frame)} --horizon 2")["time"]

    assert ahead(range(1990, 2010)) == [2010, 2011]
    assert ahead(pd.bdate_range(end="2024-03-07", periods=30)) == ["2024-03-08", "2024-03-11"]
    through_spring = pd.date_range(end="2024-03-20", periods=30, tz="America/New_York")
    assert ahead(through_spring) == ["2024-03-21", "2024-03-22"]
    hours = pd.date_range(end="2024-03-20 05:00", periods=30, freq="h", tz="UTC")
    assert ahead(hours) == ["2024-03-20 06:00:00+00:00", "2024-03-20 07:00:00+00:00"]
    assert ahead(pd.to_datetime(np.cumsum(np.arange(20) ** 2), unit="D")) is None


@pytest.mark.parametrize("text", ["v\n5\n", "date,v\n2024-01-31,5\n", "v\n" + "5\n" * 40])
def test_one_row_or_a_constant_is_forecast(cli, text):
    assert cli.json(f"forecast {write(text)} --horizon 2")["mean"] == pytest.approx([5, 5])


def test_classify(cli):
    frame = sheets.weather()
    dated = frame.set_index("date")
    model = an.Classifier()
    run = model.run(dated.sky[:-1], dated[["cloud"]][:-1])
    write(awaiting(frame, "sky", 1))
    found = cli.json("classify in.csv --inputs all --output out.csv --explain")
    assert found["probabilities"] == [model.predict_proba(dated.cloud[-1:].to_numpy()).tolist()]
    assert (found["predictions"], found["time"]) == ([frame.sky[59]], ["2023-03-20"])
    assert found["scores"]["error_rate"] == run.error_rate
    assert read("out.csv")["probability wet"][:-1].tolist() == run.probabilities.wet.tolist()


def test_classify_takes_a_season(cli):
    write("sky\n" + "dry\ndry\nwet\n" * 20)
    assert "3 and 7.5" in cli("classify in.csv --season 3,7.5").output
    assert "season" in cli.error("classify in.csv --season 0")


def test_classify_predicts_the_next_of_labels_alone(cli):
    write("sky\n" + "dry\ndry\nwet\n" * 20 + "dry\ndry\n")
    assert cli.json("classify in.csv")["predictions"] == ["wet"]
    write("n\n" + "1\n2.0\n1.0\n2\n" * 9)
    assert cli.json("classify in.csv")["classes"] == ["1", "2"]
    write("sky\n" + "dry\nwet\nDry\n" * 9)
    assert "'Dry' and 'dry' are read as two classes" in cli.text("classify in.csv")


def test_combine(cli):
    frame = sheets.forecasts()
    frame.loc[5, "good"] = np.nan
    model = an.Combiner(an.rules.BOA(), "absolute")
    run = model.run(frame.actual[:-2], frame[["good", "poor"]][:-2], delay=1)
    write(awaiting(frame, "actual", 2))
    found = cli.json("combine in.csv --rule boa --loss absolute --delay 1 --output out.csv")
    assert found["weights"] == model.explain().weights
    coming = model.run([None, None], frame[["good", "poor"]][-2:], delay=1).predictions.tolist()
    assert found["predictions"] == coming
    assert found["scores"]["combiner"] == run.loss
    assert read("out.csv").prediction.tolist() == [*run.predictions, *coming]


def test_combine_mixes_labels(cli):
    write("outcome,right,wrong\n" + "up,up,down\ndown,down,up\n" * 20 + ",up,down\n")
    assert cli.json("combine in.csv --loss zero-one -o out.csv")["predictions"] == ["up"]
    assert read("out.csv").prediction.tolist()[-2:] == ["down", "up"]


def test_backtest(cli):
    frame = sheets.prices()
    frame.loc[:9, "A"] = frame.loc[50:, "B"] = np.nan
    model = an.Portfolio("fast", fee=0.001, cash=True)
    run = model.run(prices=frame.set_index("date"), delisted={"B": -0.3})
    line = f"backtest {write(frame)} --prices --experts fast --fee 0.001 --cash --delisted b=-0.3"
    found = cli.json(f"{line} --output out.csv")
    assert found["final_wealth"] == run.final_wealth
    assert found["next_weights"] == model.predict().to_dict()
    table = read("out.csv")
    assert table.date.tolist() == list(run.wealth.index.astype(str))
    assert table["weight C"].tolist() == run.weights.C.tolist()
    held = cli.json(f"{line} --holdings a=1,cash=3")["next_weights"]
    assert held == model.predict({"A": 1, "cash": 3}).to_dict()


def test_returns_may_be_percentages(cli):
    line = "backtest in.csv --returns --experts fast"
    write("A,B\n1%,-2%\n3%,0%\n")
    percentages = cli.json(line)["final_wealth"]
    write("A,B\n0.01,-0.02\n0.03,0\n")
    assert percentages == cli.json(line)["final_wealth"] != 1


def test_gp(cli):
    frame = sheets.curves()
    model = an.ImpreciseGP(an.kernels.Matern(nu=1.5), c=2).fit(frame.dose, frame.effect)
    found = cli.json(f"gp {write(frame)} --at -1,0.5 --kernel matern32 --c 2 --above 1 --level 0.8")
    assert found["inputs"] == {"dose": [-1, 0.5]}
    assert found["mean_lower"] == model.mean_bounds([-1, 0.5]).lower.tolist()
    assert found["upper"] == model.interval([-1, 0.5], 0.8).upper.tolist()
    assert found["above_upper"] == model.probability_above([-1, 0.5], 1).upper.tolist()
    assert "inducing points" in cli.json("gp in.csv --inducing 5")["approximation"]


def test_gp_fills_in_rows_with_no_target(cli):
    frame = sheets.sales(30)
    found = cli.json(f"gp {write(awaiting(frame, 'sales', 2))} --target sales")
    assert found["inputs"] == {"date": ["2023-02-17", "2023-02-18"], "heat": [*frame.heat[-2:]]}
    steps = cli.json("gp in.csv --target sales --inputs date --points 3")["inputs"]["date"]
    assert steps[::2] == ["2023-01-20", "2023-02-18"]


def test_compare(cli):
    frame = sheets.curves()
    control, treated = frame[::2], frame[1::2]
    wanted = an.compare_curves(
        control.dose, control.effect, treated.dose, treated.effect, region=(0.2, 0.8)
    )
    frame.loc[0, "arm"] = "CONTROL "
    frame.loc[60], frame.loc[61] = ["control", np.nan, 1], ["NA", 0.5, 1]
    found = cli.json(f"compare {write(frame)} --region 0.2,0.8 --output out.csv")
    assert (found["decision"], found["statistic"]) == ("different", list(wanted.statistic))
    assert found["groups"] == {"control": 30, "treated": 30}
    assert "Left out 2 rows with a missing value, first row 62." in found["notes"]
    assert read("out.csv").difference.tolist() == wanted.difference.mean.tolist()


def test_groups_may_be_numbers_or_picked_from_several(cli):
    frame = sheets.curves()
    write(frame.assign(arm=frame.index % 2))
    assert cli.json("compare in.csv --group ARM")["groups"] == {"0": 30, "1": 30}
    write(frame.assign(arm=["EU", "NA", "Asia"] * 20))
    assert [*cli.json("compare in.csv --groups na,EU")["groups"]] == ["NA", "EU"]


def changed(frame, row, column, value):
    frame = frame.astype({column: object})
    frame.loc[row, column] = value
    return frame


SALES, PRICES, CURVES = sheets.sales(), sheets.prices(), sheets.curves()


@pytest.mark.parametrize(
    ("line", "content", "message"),
    [
        ("forecast --past-only all", SALES, "give --target one of 'sales', 'heat'"),
        ("forecast --target sale", SALES, "no column 'sale'; it has 'date', 'sales', 'heat'"),
        ("forecast --target sales --inputs sales", SALES, "cannot also be in --inputs"),
        ("forecast --target sales --horizon 0", SALES, "--horizon is 0"),
        ("forecast --target sales --season 0", SALES, "--season is 0"),
        ("forecast --target sales --season week", SALES, "--season is 'week'"),
        ("forecast --target sales --quantiles 5,95", SALES, "--quantiles is [5.0, 95.0]"),
        ("forecast --target sales", SALES.assign(sales=None), "has no values"),
        ("forecast --target sales", changed(SALES, 9, "sales", 1e200)[::-1], "row 52"),
        ("forecast --target v", "v,v\n1,2\n", "the column 'v' twice"),
        ("forecast", SALES.assign(due=SALES.date).rename(columns={"date": "sent"}), "--time"),
        ("combine", SALES[["date", "sales"]], "no forecasts beside 'sales'"),
        ("combine --target sales --loss log", SALES, "row 2"),
        ("backtest", PRICES, "give one of --prices, --relatives"),
        ("backtest --prices --fee 10", PRICES, "--fee is 10.0"),
        ("backtest --relatives", PRICES, "pass them as --prices"),
        ("backtest --prices", changed(PRICES, 9, "B", 5000), "--max-move"),
        ("backtest --prices", changed(PRICES, 9, "B", -5), "row 11, column 'B', at 2023-01-29"),
        ("backtest --prices", changed(PRICES, 9, "B", -5)[["A", "B"]], "row 11, column 'B'"),
        ("backtest --prices", changed(PRICES, 0, "B", "halted"), "row 2, column 'B', is 'halted'"),
        (
            "backtest --prices",
            PRICES.set_axis(["date", "High", "Low", "Close"], axis=1),
            "--assets",
        ),
        ("gp --kernel cubic", CURVES, "--kernel is 'cubic'"),
        ("gp --level 95", CURVES, "--level is 95.0"),
        ("gp --at soon", CURVES, "--at is 'soon'"),
        ("gp --noise -1", CURVES, "noise"),
        ("gp", CURVES[["effect"]], "give --inputs"),
        (
            "compare",
            changed(CURVES, 9, "arm", "other"),
            "('other' is first in row 11); give --groups",
        ),
        ("compare --group arm", CURVES[::2], "has 1 group: 'control'"),
        ("compare --region 1", CURVES, "--region LOW,HIGH"),
        ("compare --region 1,0", CURVES, "--region is"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_speak_of_the_file_and_its_options(cli, line, content, message):
    assert message in cli.error(f"{line} {write(content)}")


def test_a_file_that_cannot_be_opened(cli):
    assert cli.error("forecast none.csv") == "none.csv: No such file or directory"
    assert "directory" in cli.error("forecast .")
