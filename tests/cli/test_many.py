"""Many series in a long file, in a column each, or with time running across."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support.sheets import read, write

CASES = Path(__file__).parent / "cases"
DAYS = pd.date_range("2024-01-01", periods=40, name="date")
NOISE = np.random.default_rng(0).normal(size=(40, 3))
WIDE = pd.DataFrame((NOISE + np.array([100, 20, 5])).round(2), DAYS, ["a", "b", "c"])
LONG = WIDE.rename_axis(columns="shop").stack().rename("sales").reset_index()
LAYOUTS = {
    "long": lambda rows: LONG[LONG.date.isin(DAYS[rows])].to_csv(index=False),
    "wide": lambda rows: WIDE[rows].to_csv(),
    "across": lambda rows: WIDE[rows].T.rename_axis("shop").to_csv(),
}


def means(found):
    return {",".join(series["id"].values()): series["mean"] for series in found["series"]}


def library(frame=LONG, **settings):
    return an.Panel(id="shop", time="date", target="sales", **settings).fit(frame)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_librarys_forecasts(cli, layout):
    write(LAYOUTS[layout](slice(None)))
    found = cli.json("forecast in.csv --horizon 2 -o out.csv")
    wanted = library(horizon=2, quantiles=(0.05, 0.95)).forecast()
    assert means(found) == wanted.groupby("shop")["mean"].agg(list).to_dict()
    assert found["series"][0]["time"] == ["2024-02-10", "2024-02-11"]
    assert read("out.csv")["q0.95"].tolist() == wanted["q0.95"].tolist()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_daily_job_equals_an_unbroken_panel(cli, layout):
    cli.text(f"forecast {write(LAYOUTS[layout](slice(39)))} --horizon 2 --state model")
    write(LAYOUTS[layout](slice(37 if layout == "across" else 39, None)))
    found, state = cli.json("forecast in.csv --state model"), Path("model").read_bytes()
    panel = library(LONG[:-3], horizon=2, quantiles=(0.05, 0.95)).update(LONG[-3:])
    assert found["read"]["new_rows"] == 3
    assert means(found) == panel.forecast().groupby("shop")["mean"].agg(list).to_dict()
    assert cli.json("forecast in.csv --state model")["read"]["new_rows"] == 0
    assert Path("model").read_bytes() == state
    assert "horizon 2, not 3" in cli.error("forecast in.csv --state model --horizon 3")


def test_real_layouts_get_a_forecast_for_each_series(cli):
    def forecasts(name):
        return means(cli.json(f"forecast {shutil.copy(CASES / f'{name}.csv', 'in.csv')}"))

    shops, lands = forecasts("long_two_shops"), forecasts("years_across")
    assert [*shops["North"], *shops["South"]] == pytest.approx([900, 90], 0.1)
    assert [*lands["Avalon"], *lands["Brigadoon"]] == pytest.approx([80.2, 14442], 0.02)
    assert list(forecasts("notes_under_table")) == ["Guests", "Oil", "Rate"]


@pytest.mark.parametrize(
    ("change", "ids"),
    [
        (lambda f: f.assign(shop=f.shop.map({"a": 7, "b": 8, "c": 9})), ["shop"]),
        (lambda f: pd.concat([f, pd.DataFrame({"sales": ["#N/A"]})]), ["shop"]),
        (lambda f: f.assign(code=f.shop.str.upper()), ["shop"]),
        (
            lambda f: (
                f.assign(shop=f.shop == "a", item=f.shop == "b")
                .astype(str)
                .replace({"True": "x", "False": "z"})
            ),
            ["shop", "item"],
        ),
        (lambda f: f.assign(date=f.date.dt.dayofyear).rename(columns={"date": "t"}), ["shop"]),
        (lambda f: pd.concat([f, f[4:5]]).sample(frac=1, random_state=0), ["shop"]),
    ],
)
def test_the_columns_that_explain_repeated_times_are_found(cli, change, ids):
    found = cli.json(f"forecast {write(change(LONG))}")
    assert found["read"]["id"] == ids
    assert sorted(mean for (mean,) in means(found).values()) == pytest.approx([5, 20, 100], abs=2)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        (",2022,,,,2023\n,Q1,Q2,Q3,Q4,Q1\na,1,1,1,1,1\nb,5,5,5,5,5\n", "2023-04-01"),
        ("land,2000 [YR2000],2001 [YR2001],2002 [YR2002]\na,1,1,1\nb,5,5,5\n,,\nSource: x\n", 2003),
        ("id,45292,45299,45306\na,1,1,1\nb,5,5,5\n", "2024-01-22"),
        ("id,d_1,d_2,d_3\na,1,1,1\nb,5,5,5\n", 4),
        ("2001,2002,2003\n1,1,1\n5,5,5\n", 2004),
        ("k,2001,2002,2003\na,1,1,1\nb,5,5,5\n\nCosts\nk,2001,2002,2003\nc,2,2,2\n", 2004),
    ],
)
def test_other_ways_for_time_to_run_across(cli, text, time):
    found = cli.json(f"forecast {write(text)}")["series"]
    assert [(*series["time"], *series["mean"]) for series in found] == [(time, 1), (time, 5)]


def test_ids_that_look_alike_get_a_note(cli):
    write(LONG.assign(shop=LONG.shop.where(LONG.index != 3, "A")))
    assert "The ids 'a' and 'A' are read as two series." in cli.json("forecast in.csv")["notes"]


def test_parts_of_the_date_are_no_series(cli):
    write(WIDE[["a"]].assign(Year=2024, weekday=DAYS.weekday).to_csv())
    assert cli.json("forecast in.csv")["read"]["target"] == "a"


def test_each_advised_id_gives_its_own_series(cli):
    write(LONG.assign(clerk=[f"k{(n + n // 3) % 3}" for n in range(120)]))
    advice = re.findall(r"--id \w+", cli.error("forecast in.csv"))
    found = [list(means(cli.json(f"forecast in.csv {option}"))) for option in advice]
    assert found == [["a", "b", "c"], ["k0", "k1", "k2"]]


def test_a_time_twice_is_not_taken_for_two_series(cli):
    lone = LONG[LONG.shop == "a"]
    write(pd.concat([lone, lone[:1].assign(shop="revised", sales=1)]))
    assert "and so is row 2; give each time once" in cli.error("forecast in.csv")
    write(pd.concat([LONG, LONG[:1].assign(sales=1)]))
    assert "row 122, column 'date', is '2024-01-01', and so is row 2" in cli.error(
        "forecast in.csv"
    )


def test_one_series_can_be_picked(cli):
    wanted = cli.json(f"forecast {write(WIDE.to_csv())} --target b --total 2")
    assert "give --series NAME" in cli.error(f"forecast {write(LONG)} --total 2")
    assert (
        cli.json("forecast in.csv --series B --total 2 --state model")["total"] == wanted["total"]
    )
    assert cli.json("forecast in.csv --state model")["mean"] == wanted["mean"]
    assert "give one of 'a', 'b', 'c'" in cli.error("forecast in.csv --series d")


def test_a_new_column_is_a_new_series_unless_the_first_run_listed_them(cli):
    write(WIDE[:39].to_csv())
    cli.text("forecast in.csv --state every")
    cli.text("forecast in.csv --state listed --target a,b")
    write(WIDE.assign(d=3).rename(columns=str.upper).to_csv())
    assert list(means(cli.json("forecast in.csv --state every"))) == ["D", "a", "b", "c"]
    assert list(means(cli.json("forecast in.csv --state listed"))) == ["a", "b"]


def test_a_changed_row_fails_its_series_alone_until_it_is_revised(cli):
    cli.text(f"forecast {write(LONG)} --state model")
    write(LONG.assign(sales=LONG.sales.where(LONG.index != 4, 21)))
    result = cli("forecast in.csv --state model --json")
    assert result.exit_code == 3
    first, second, _ = json.loads(result.stdout)["series"]
    assert (first["error"], second["mean"]) == (None, [None])
    assert re.search("row 6, .* give --revise", second["error"])
    assert cli.json("forecast in.csv --state model --revise")["series"][1]["error"] is None


def test_a_panel_from_python_goes_on_if_its_ids_are_text(cli):
    library(LONG[:-3]).save("model")
    assert cli.json(f"forecast {write(LONG)} --state model")["read"]["new_rows"] == 3
    library(LONG.assign(shop=LONG.index % 3)).save("model")
    assert "ids that are not text" in cli.error("forecast in.csv --state model")


def test_last_rows_give_the_inputs_and_the_horizon(cli):
    frame = LONG.assign(
        offer=np.where(NOISE.ravel() > 0, "on", "off"),
        region=LONG.shop.map({"a": "n", "b": "n", "c": "s"}),
    )
    write(frame.assign(sales=frame.sales[:-6]))
    found = cli.json("forecast in.csv --inputs offer")
    settings = {"horizon": 2, "inputs": "offer", "traits": "region", "quantiles": (0.05, 0.95)}
    wanted = library(frame[:-6], **settings).forecast(frame[-6:])
    assert means(found) == wanted.groupby("shop")["mean"].agg(list).to_dict()
    assert found["read"]["traits"] == ["region"]


def test_transactions_are_summed_and_absent_days_are_zero(cli):
    sold = LONG.assign(sales=1)[NOISE.ravel() > -0.5]
    found = cli.json(f"forecast {write(pd.concat([sold, sold]))} --id shop --absent zero")
    wanted = library(sold.assign(sales=2), absent="zero", quantiles=(0.05, 0.95)).forecast()
    assert list(means(found).values()) == wanted[["mean"]].to_numpy().tolist()


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M%z"])
def test_each_series_has_the_hour_that_comes_twice(cli, form):
    hours = pd.date_range("2023-10-28", periods=40, freq="h", tz="Europe/Paris").strftime(form)
    write(LONG.assign(date=hours.repeat(3)))
    found = cli.json("forecast in.csv" + " --time-zone Europe/Paris" * ("z" not in form))
    assert [series["time"] for series in found["series"]] == [["2023-10-29 15:00:00+01:00"]] * 3


def test_a_backtest_is_the_librarys(cli):
    found = cli.json(f"forecast {write(LONG)} --horizon 2 --backtest 3 -o out.csv --plot out.svg")
    wanted = library(horizon=2, quantiles=(0.05, 0.95)).backtest(LONG, 3)
    assert found["scores"] == wanted.scores().to_dict("records")
    assert read("out.csv")["mean"].tolist() == wanted.forecasts["mean"].tolist()
    assert b"Worst" in Path("out.svg").read_bytes()
    assert "6 forecasts of 1 series" in cli.text("forecast in.csv --series a --backtest 6")
    assert "leave out --state" in cli.error("forecast in.csv --backtest 3 --state model")


def test_names_of_series_stay_text(cli):
    write(LONG.assign(shop=LONG.shop.map({"a": "=1+1", "b": "$\\x$\x1b[2J", "c": "NA"})))
    assert "\x1b" not in cli.text("forecast in.csv -o out.csv --plot out.svg")
    assert "\n'=1+1," in Path("out.csv").read_text()
    assert b"<!-- NA -->" in Path("out.svg").read_bytes()
