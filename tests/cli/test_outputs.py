"""--output, --plot and --state lose nothing, and users' text stays text."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import analogon as an
from support import sheets
from support.sheets import read, write

# Each verb's command, its table, and the key of its answer.
VERBS = {
    "forecast": ("forecast in.csv --target sales --horizon 3", sheets.sales(), "mean"),
    "classify": ("classify in.csv", sheets.weather(), "probabilities"),
    "combine": ("combine in.csv", sheets.forecasts(), "weights"),
    "backtest": ("backtest in.csv --prices --experts fast", sheets.prices(), "next_weights"),
    "gp": ("gp in.csv", sheets.curves(), "mean"),
    "compare": ("compare in.csv", sheets.curves(), "decision"),
}
SEQUENTIAL = ["forecast", "classify", "combine", "backtest"]


def contents(*names):
    return [Path(name).read_bytes() for name in names]


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_has_every_output(cli, verb):
    line, frame, _ = VERBS[verb]
    write(frame)
    assert "in.csv (comma-separated): 60 rows" in cli.text(f"{line} -o out.csv --plot out.svg")
    assert b"<svg" in Path("out.svg").read_bytes()
    cli.text(f"{line} --output out.parquet")
    table, text = pl.read_parquet("out.parquet"), pl.read_csv("out.csv", try_parse_dates=True)
    assert table.height >= 3
    assert table.equals(text)
    printed = cli(f"{line.replace('in.csv', '-')} --output -", Path("in.csv").read_bytes())
    assert printed.stdout_bytes == Path("out.csv").read_bytes()
    assert "standard input" in printed.stderr


@pytest.mark.parametrize("verb", SEQUENTIAL)
@pytest.mark.parametrize("sent", ["all rows", "new rows", "an overlap", "no dates"])
def test_a_daily_job_equals_one_run(cli, verb, sent):
    line, frame, answer = VERBS[verb]
    frame = frame.drop(columns="date") if sent == "no dates" else frame
    write(frame)
    wanted, start = cli.json(line)[answer], 0
    for end in (40, 41, 59, 60):
        first = {"new rows": start, "an overlap": max(start - 5, 0)}.get(sent, 0)
        day = frame[first:end]
        write(day if not start else day[day.columns[::-1]].rename(columns=str.swapcase))
        found = cli.json(f"{line} --state model")
        assert found["read"]["new_rows"] == end - start
        start = end
    assert found[answer] == wanted


@pytest.mark.parametrize("verb", [*SEQUENTIAL, "gp"])
@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_running_twice_changes_nothing(cli, verb, output):
    line, frame, answer = VERBS[verb]
    write(frame)
    line += f" --state model --output {output}"
    first, files = cli.json(line), contents("model", output)
    second = cli.json(line)
    assert (second[answer], second["read"]["new_rows"]) == (first[answer], 0)
    assert "0 new rows" in cli.text(line)
    assert contents("model", output) == files
    assert set(os.listdir()) - {".model.lock"} == {"in.csv", "model", output}


@pytest.mark.parametrize(
    ("verb", "target", "inputs"),
    [("forecast", "sales", ""), ("classify", "sky", "--inputs cloud"), ("combine", "actual", "")],
)
def test_a_row_that_awaits_its_outcome_is_learnt_when_that_comes(cli, verb, target, inputs):
    line, frame, answer = VERBS[verb]
    for known in (57, 58):
        write(frame.assign(**{target: frame[target][:known]}))
        found = cli.json(f"{line} {inputs} --state model --output out.csv")
    assert found["read"]["new_rows"] == 1
    assert found[answer] == cli.json(f"{line} {inputs}")[answer]
    assert len(read("out.csv")) == 3


def test_new_forecasts_reach_the_output_though_nothing_is_learnt(cli):
    frame = sheets.forecasts()
    for end in (59, 60):
        write(frame.assign(actual=frame.actual[:59])[:end])
        found = cli.json("combine in.csv --state model --output out.csv")
    assert read("out.csv").prediction.tolist() == found["predictions"] != []


def test_gp_adds_only_the_new_points(cli):
    frame = pd.concat([sheets.curves()] * 2)[:70]  # ten points come twice
    model = an.ImpreciseGP().fit(frame.dose[:50], frame.effect[:50])
    model.update(frame[["dose"]][50:].to_numpy(), frame.effect[50:].to_numpy())
    cli.text(f"gp {write(frame[:50])} --state model")
    found = cli.json(f"gp {write(frame)} --state model --at 0.5")
    assert (found["read"]["new_rows"], found["mean"]) == (20, model.predict([0.5]).tolist())
    assert "cannot unlearn" in cli.error(f"gp {write(frame[1:])} --state model")


def test_a_state_keeps_its_settings_and_refuses_what_does_not_fit(cli):
    frame = sheets.sales()
    write(frame)
    wanted = cli.json("forecast in.csv --target sales --past-only heat --horizon 2 --state model")
    assert cli.json("forecast in.csv --state model")["mean"] == wanted["mean"]
    assert "horizon 2, not 5" in cli.error("forecast in.csv --state model --horizon 5")
    assert "another verb (Forecaster)" in cli.error("combine in.csv --state model")
    write(frame.assign(sales=frame.sales.where(frame.index != 9, 1.0)))
    assert "2023-01-29 was sent again" in cli.error("forecast in.csv --state model -o out.csv")
    write(frame.drop(columns="heat"))
    assert "no column 'heat'" in cli.error("forecast in.csv --state model")
    write(Path("model").read_bytes()[:-99], "model")
    assert "cut short" in cli.error("forecast in.csv --state model")
    an.Forecaster().fit(np.arange(9.0)).save("model")
    assert "learnt rows with no times" in cli.error("forecast in.csv --state model")


def test_without_dates_a_file_of_new_rows_is_not_taken_for_old_ones(cli):
    cli.text("classify - --state model", "sky\n" + "dry\nwet\n" * 9)
    assert "keep the earlier rows" in cli.error("classify - --state model", "sky\ndry\n")


@pytest.mark.parametrize("verb", VERBS)
def test_names_are_never_patterns(cli, verb):
    line, frame, _ = VERBS[verb]
    frame.set_axis(["*", "^y$", "^.*$", ""][: frame.shape[1]], axis=1).to_parquet("in.csv")
    line = line.replace("--target sales", "") + " --target '^y$'" * (
        verb in ("forecast", "combine")
    )
    assert "^y$" in cli.text(f"{line} --output out.csv")


def test_a_new_asset_is_not_dropped_in_silence(cli):
    frame, line = sheets.prices(), VERBS["backtest"][0] + " --state model"
    write(frame[:50])
    cli.text(line)
    write(frame.assign(D=7.0))
    assert "unknown column 'D'" in cli.error(line)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--output in.csv", "is the input"),
        ("--output sub/../in.csv", "is the input"),
        ("--output link.csv", "is the input"),
        ("--output twin.csv", "is the input"),
        ("--plot in.csv", "is the input"),
        ("--state in.csv", "is the input"),
        ("--state notes.csv", "not a saved analogon model"),
        ("--state new.csv --output new.csv", "is also --state"),
        ("--output model.csv", "holds a saved model"),
        ("--output out.xlsx", "does not end in .csv or .tsv or .parquet"),
        ("--plot out.bmp", "does not end in .png"),
        ("--output none/out.csv", "folder that does not exist"),
        ("--output out.csv --state none/model", "folder that does not exist"),
        ("--output sub", "is not a file"),
        ("--output - --json", "would both print"),
    ],
)
def test_an_output_overwrites_nothing_that_is_needed(cli, options, message):
    write(sheets.forecasts())
    write("keep me", "notes.csv")
    an.Combiner().save("model.csv")
    os.mkdir("sub")
    os.symlink("in.csv", "link.csv")
    os.link("in.csv", "twin.csv")
    assert message in cli.error(f"combine in.csv {options}")


def test_a_write_that_fails_leaves_the_old_files(cli, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    write(sheets.forecasts()[:50])
    cli.text("combine in.csv --state model --output out.csv")
    write(sheets.forecasts())
    monkeypatch.setattr(os, "fsync", full)
    assert "No space" in cli.error("combine in.csv --state model --output out.csv")
    assert "No space" in cli.error("combine in.csv --state model")


def test_labels_are_never_formulas_in_csv(cli):
    labels = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "-1", "a=b"]
    write(sheets.weather().assign(sky=labels * 10).rename(columns={"date": "=date"}))
    cli.text("classify in.csv --output out.csv")
    table = read("out.csv")
    assert table.columns[0] == "'=date"
    assert table.outcome[:6].tolist() == ["'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "-1", "a=b"]
    cli.text("classify in.csv --output out.parquet")
    assert pl.read_parquet("out.parquet")["outcome"][:6].to_list() == labels


@pytest.mark.parametrize("verb", VERBS)
def test_names_are_never_markup(cli, verb):
    line, frame, _ = VERBS[verb]

    def hostile(name):
        return f"[/b]<i>$\\x$\x1b[2J{name}"

    texts = {name: frame[name].map(hostile) for name in frame.select_dtypes([object, "string"])}
    write(frame.assign(**texts).rename(columns=hostile))
    line = line.replace("sales", f"'{hostile('sales')}'")
    text = cli.text(
        f"{line} --plot out.png --encoding utf-8"
        + f" --target '{hostile('actual')}'" * (verb == "combine")
    )
    assert "[/b]<i>" in text
    assert "\x1b" not in text


@pytest.mark.parametrize("verb", ["forecast", "classify", "combine", "gp"])
def test_a_state_keeps_its_target(cli, verb):
    frame = sheets.forecasts().set_axis(["date", "sold", "value", "other"], axis=1).round(-1)
    line = f"{verb} in.csv --state model" + " --inputs date" * (verb == "gp")
    write(frame[:50])
    cli.text(f"{line} --target sold")
    write(frame if verb == "gp" else frame[50:])
    assert "target 'sold', not 'value'" in cli.error(f"{line} --target value")
    assert cli.json(line)["read"]["target"] == "sold"
    write(frame.drop(columns="sold"))
    assert "no column 'sold'" in cli.error(line)
    assert an.load("model")


def test_a_state_keeps_its_delay(cli):
    frame = sheets.forecasts()
    cli.text(f"combine {write(frame[:50])} --delay 3 --state model")
    Path("twin").write_bytes(Path("model").read_bytes())
    write(frame)
    assert "delay 3, not 0" in cli.error("combine in.csv --state model --delay 0")
    cli.text("combine in.csv --state model -o kept.csv")
    cli.text("combine in.csv --state twin -o given.csv --delay 3")
    assert contents("model", "kept.csv") == contents("twin", "given.csv")


def test_assets_that_were_left_out_stay_out(cli):
    frame = sheets.prices()
    chosen = list(frame)[1:3]
    cli.text(f"backtest {write(frame[:50])} --prices --assets {','.join(chosen)} --state model")
    assert cli.json(f"backtest {write(frame)} --prices --state model")["read"]["assets"] == chosen


def test_a_volume_is_not_traded(cli):
    write(sheets.prices().assign(Volume=np.arange(60) + 900))
    assert "'Volume' of in.csv looks like no asset" in cli.error("backtest in.csv --prices")


@pytest.mark.parametrize(
    ("verb", "frame", "option"),
    [
        ("backtest --prices", sheets.prices(), "assets"),
        ("combine", sheets.forecasts(), "forecasts"),
    ],
)
@pytest.mark.parametrize(
    ("name", "part"), [("Year", "year"), ("Weekday", "weekday"), ("m", "month"), ("d", "day")]
)
def test_a_part_of_the_date_is_not_used_unasked(cli, verb, frame, option, name, part):
    write(frame.assign(**{name: getattr(pd.DatetimeIndex(frame.iloc[:, 0]), part)}))
    assert f"{name!r} of in.csv looks like part of the date" in cli.error(f"{verb} in.csv")
    chosen = list(frame)[-2:]
    assert cli.json(f"{verb} in.csv --{option} {','.join(chosen)}")["read"][option] == chosen


@pytest.mark.parametrize(
    "names", [("Open", "Close"), ("Close", "Adj Close"), ("LOW.Open", "LOW.Close"), ("bid", "ask")]
)
def test_two_quotes_of_one_asset_are_not_traded_unasked(cli, names):
    write(sheets.prices().rename(columns=dict(zip("AB", names, strict=True))))
    assert "look like quotes of one asset" in cli.error("backtest in.csv --prices")


@pytest.mark.parametrize("names", [("OPEN", "LOW", "DAY"), ("A close", "B close", "YEAR")])
def test_assets_with_such_names_are_traded(cli, names):
    write(sheets.prices().rename(columns=dict(zip("ABC", names, strict=True))).assign(cash=1))
    assert cli.json("backtest in.csv --prices")["read"]["assets"] == [*names, "cash"]


def test_a_long_catch_up_equals_one_run(cli, monkeypatch):
    monkeypatch.setattr("analogon._cli.verbs.forecast._PART_CELLS", 900)
    frame, line = sheets.sales(2800), "forecast in.csv --target sales --experts fast"
    write(frame[:400])
    cli.text(f"{line} --state model")
    write(frame)
    found = cli.json(f"{line} --state model")
    assert (found["read"]["new_rows"], found["mean"]) == (2400, cli.json(line)["mean"])


def test_dates_stay_dates_in_a_comparison(cli):
    random, days = np.random.default_rng(0), pd.date_range("2023-01-01", periods=60).repeat(2)
    sales = random.normal(size=120) + [0, 9] * 60
    write(pd.DataFrame({"date": days, "shop": ["a", "b"] * 60, "sales": sales}))
    found = cli.json("compare in.csv --plot out.svg")
    assert found["region"] == found["where"] == [["2023-01-01", "2023-03-01"]]
    assert "over date 2023-01-01 to 2023-03-01" in found["sentence"]
    cli.text("gp in.csv --plot gp.svg")
    assert all(b"<!-- Feb -->" in picture for picture in contents("out.svg", "gp.svg"))
