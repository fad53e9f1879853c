"""Files in the layouts of real exports, and the advice of refusals, which is followed."""

import io
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from support import sheets
from support.sheets import write

CASES = Path(__file__).parent / "cases"
SALES = sheets.sales(30)[["date", "sales"]]


@pytest.fixture
def case(cli):
    return lambda name: shutil.copy(CASES / f"{name}.csv", "in.csv")


@pytest.mark.parametrize(
    ("name", "options", "time", "low", "high", "note"),
    [
        ("newest_first_repeated_row", "", "2024-03-11", 300, 310, "Dropped 1 identical row"),
        ("two_tables", "--target Bill", "2024-01-01", 0.27, 0.33, "another table"),
        ("metadata_under_header", "", "2024-03-14", 29, 32, "rows 2 to 5 under the header"),
        ("notes_under_table", "--target Oil", "2023-07-01", 59, 62, "'Series notes'"),
        ("legend_and_colon", "--target Avalon", 2024, 4, 7, "'Special value'"),
        ("week_53", "", "2015-04-12", 70, 90, "epidemiological"),
        ("year_and_day_of_year", "", "2024-01-24", 18, 22, ""),
        ("year_dot_month", "", "2023-05-01", 97, 103, ""),
        ("twice_a_month", "", "2023-09-01", 125, 135, ""),
        ("time_ranges", "", "2024-02-03", 30, 50, ""),
        ("start_and_end", "", "2024-02-03", 0.1, 0.5, ""),
        ("less_than_one", "", "2024-01-01", 70, 74, "'<1' is read as half"),
        ("k_and_m_suffixes", "--target Vol.", "2024-02-29", 4e5, 1.2e6, "millions"),
        ("mixed_date_spellings", "", "2022-07-22", 450, 550, "'15-07-2022' is 2022-07-15"),
    ],
)
def test_exports_are_read(cli, case, name, options, time, low, high, note):
    found = cli.json(f"forecast {case(name)} {options}")
    assert found["time"] == [time]
    assert low < found["mean"][0] < high
    assert note in " ".join(found["notes"])


def test_the_closes_of_a_two_row_header_are_traded(cli, case):
    closes = pd.read_csv(case("two_row_header_tickers"), header=[0, 1], index_col=0)["Close"]
    wanted = cli.json(f"backtest {write(closes.to_csv(), 'closes.csv')} --prices --experts fast")
    found = cli.json("backtest in.csv --prices --experts fast")
    assert found["next_weights"] == wanted["next_weights"]
    chosen = cli.json("backtest in.csv --prices --experts fast --assets 'Close OAK,Close ELM'")
    assert chosen["read"]["assets"] == ["Close OAK", "Close ELM"]


def test_merged_names_are_joined_to_those_below(cli):
    rows = "".join(f"{2000 + n},{n},1,{2 * n},2\n" for n in range(9))
    write(f",North,,South,\nyear,sales,staff,sales,staff\n{rows}")
    assert cli.json("forecast in.csv --target 'south sales'")["mean"] == pytest.approx([18], 0.05)


def test_months_across_are_one_series(cli):
    values = np.random.default_rng(0).normal(size=36).round(2)
    values[-2:] = np.nan
    months = pd.date_range("2020", periods=36, freq="MS")
    wanted = cli.json(f"forecast {write(pd.DataFrame({'date': months, 'v': values}))}")
    table = pd.DataFrame(values.reshape(3, 12), [2020, 2021, 2022], months[:12].strftime("%b"))
    found = cli.json(f"forecast {write(table.assign(Annual=9).to_csv(na_rep='***'))}")
    assert (found["time"], found["mean"]) == (wanted["time"], wanted["mean"])


def test_a_column_of_remarks_is_no_target(cli):
    write(sheets.weather().assign(remarks=["checked", None, None] * 20, source="station"))
    assert cli.json("classify in.csv")["read"]["target"] == "sky"


def test_empty_last_rows_set_the_horizon_with_a_note(cli):
    found = cli.json(f"forecast {write(SALES.assign(sales=SALES.sales[:20]))}")
    assert len(found["mean"]) == 10
    assert "from the 10 last rows with no value" in found["notes"][0]


def test_an_empty_row_in_an_undated_series_gets_a_note(cli):
    assert "shifts any season" in cli.text("forecast -", "v\n1\n2\n\n4\n")


def test_formulas_with_no_saved_value_get_a_note(cli):
    with xlsxwriter.Workbook(made := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["v", 1, 2, 3, "=A4+1"])
    with zipfile.ZipFile(made) as old, zipfile.ZipFile("in.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</f><v>0</v>", b"</f><v/>"))
    assert "no saved value, as in A5" in cli.text("forecast in.xlsx")
    assert "no saved value" not in cli.text("forecast -", made.getvalue())


@pytest.mark.parametrize("freq", ["M", "Q", "Q-NOV", "Y", "Y-JUN", "W", "W-WED", "D", "h", "min"])
def test_parquet_periods_are_times(cli, freq):
    periods = pd.period_range("2020-03-04", periods=7, freq=freq)
    pd.DataFrame({"v": 1.5}, periods[:-1][::-1]).to_parquet("in.parquet")
    assert pd.Timestamp(cli.json("forecast in.parquet")["time"][0]) == periods[-1].start_time


@pytest.mark.parametrize("zone", ["+05:30", "-03:30"])
def test_a_parquet_zone_may_be_an_offset(cli, zone):
    hours = pd.date_range("2024-01-01", periods=9, freq="h", tz=zone)
    pd.DataFrame({"when": hours, "v": 1.5}).to_parquet("in.parquet")
    assert cli.json("forecast in.parquet")["time"] == [f"2024-01-01 09:00:00{zone}"]


def advice_in(message):
    """The first option that a message spells out."""
    return re.search(r"--[a-z-]+ (?!if|or|one)[^ ,;]+", message)[0]


def test_the_advice_on_a_code_gives_the_right_forecast(cli, case):
    message = cli.error(f"forecast {case('minus_999_tail')}")
    assert cli.json(f"forecast in.csv {advice_in(message)}")["mean"] == pytest.approx([25] * 3, 0.1)
    assert "--missing none if it is real" in message
    assert cli.json("forecast in.csv --missing none")["read"]["missing"] == 0
    assert cli.json("forecast -", "v\n-99\n-80\n-60\n")["read"]["missing"] == 0


def test_the_advice_on_a_second_table_reads_that_one_alone(cli, case):
    note = cli.json(f"forecast {case('two_tables')} --target Bill")["notes"][-1]
    found = cli.json(f"forecast in.csv --target Bill {advice_in(note)}")
    assert (found["time"], found["mean"]) == ([2024], pytest.approx([3.6], 0.05))


def test_each_advice_on_the_order_of_dates_gives_the_date_that_it_names(cli):
    write("d,v\n01/02/2024,1\n02/02/2024,1\n03/02/2024,1\n")
    message = cli.error("forecast in.csv")
    advice = re.findall(r"(--date-order \w+) for (\S+)", message)
    assert len(advice) == 2
    for option, first in advice:
        assert cli.json(f"forecast in.csv {option}")["read"]["first"] == first


def test_the_advice_on_a_word_among_numbers_leaves_a_gap(cli):
    text = SALES.to_csv(index=False).replace(str(SALES.sales[9]), "{}")
    wanted = cli.json(f"forecast {write(text.format(''))}")["mean"]
    assert "--missing" in cli.error(f"forecast {write(text.format('shut'))}")
    assert cli.json("forecast in.csv --missing shut")["mean"] == wanted


@pytest.mark.parametrize(
    "text",
    [
        "date,v\n2024-01-03,3\n2024-01-02,2\n2024-01-02,9\n2024-01-01,1\n",
        "date,v\n3. März 2024,3\n2. März 2024,2\n1. März 2024,1\n",
        "date,v\n2024-01-03,3\n,2\n2024-01-01,1\n",
        "date,v\n2024-01-01,3\n2024-01-02,>100\n2024-01-03,1\n",
    ],
)
def test_no_option_is_advised_that_would_reverse_or_drop_rows(cli, text):
    assert "--" not in cli.error(f"forecast {write(text)}")
