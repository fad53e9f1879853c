"""Numbers and dates in every spelling are read rightly, or refused by row and column."""

import numpy as np
import pandas as pd
import pytest

from analogon._cli.files.ordering import order_by_time
from analogon._cli.files.spelling import Spelling
from analogon._cli.files.table import read_file
from support.sheets import write


@pytest.fixture
def table_of(tmp_path):
    def read(text, **spelling):
        write(text, tmp_path / "in.csv")
        return read_file(tmp_path / "in.csv", Spelling(**spelling), [])

    return read


@pytest.fixture
def numbers(table_of):
    def read(cells, separator=";", **spelling):
        rows = "".join(f'a{separator}"{cell}"\n' for cell in cells)
        return table_of(f"k{separator}v\n{rows}", header=1, **spelling).numbers("v").tolist()

    return read


@pytest.fixture
def times(table_of):
    def read(cells, name="date", **spelling):
        rows = "".join(f"{cell};{at % 3}.5\n" for at, cell in enumerate(cells))
        found = order_by_time(table_of(f"{name};v\n{rows}", **spelling), None, [])[1]
        return found and list(map(str, found.column()))

    return read


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["1,234.5", "12", "1,234,567"], [1234.5, 12, 1234567]),
        (["1.234,5", "1.234", ",5"], [1234.5, 1234, 0.5]),
        (["1\xa0234,5", "1 234 567"], [1234.5, 1234567]),
        (["1'234.5", "12,34,567.5"], [1234.5, 1234567.5]),
        (["0.123", "1.234"], [0.123, 1.234]),
        (["1.5E+03", "-2e-1", "+3"], [1500, -0.2, 3]),
        (["(1.5)", "2.5-", "\u22123", "\uff14\uff12"], [-1.5, -2.5, -3, 42]),
        (["$1,000.50", "-$2", "($3)", "$ (4)", "5"], [1000.5, -2, -3, -4, 5]),
        (["1,5 €", "-2 €"], [1.5, -2]),
        (["1.5%", "-50 %", "0"], [0.015, -0.5, 0]),
        (["12 kg", "13kg"], [12, 13]),
        (["950", "1.2K", "$3M", "1.5B"], [950, 1200, 3e6, 1.5e9]),
        (["<1", "0", "< 0.5", "4"], [0.5, 0, 0.25, 4]),
        (["TRUE", "false", "Yes"], [1, 0, 1]),
        (["1", "", "NA", "n/a", "#N/A", "NaN", "null", "-", ".", ":"], [1, *[np.nan] * 9]),
    ],
)
def test_numbers(numbers, cells, wanted):
    np.testing.assert_array_equal(numbers(cells), wanted)


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize(
    "bad",
    [
        "about 3",
        "inf",
        "1e999",
        "#DIV/0!",
        "3¹",
        "3x",
        ">3",
        "3%",
        "<3",
        "3,5",
        "1-2",
        "1 2",
        "(-3)",
        "1.2.3",
    ],
)
def test_a_bad_cell_is_named(numbers, bad, separator):
    with pytest.raises(ValueError, match=r"in\.csv, row 4, column 'v', is '") as caught:
        numbers(["1.5", "2.5", bad, "4.5"], separator)
    assert bad in str(caught.value)


def test_other_marks_of_a_missing_value(numbers):
    found = numbers(["1.5", "-999.0", "#DIV/0!"], missing=["-999", "#DIV/0!"])
    np.testing.assert_array_equal(found, [1.5, np.nan, np.nan])


@pytest.mark.parametrize("mark", ["point", "comma"])
def test_plain_cells_read_as_they_do_beside_a_dressed_one(numbers, mark):
    values = np.random.default_rng(0).normal(size=40) * 10.0 ** np.arange(-20, 20)
    cells = [repr(value).replace(".", "," if mark == "comma" else ".") for value in values.tolist()]
    assert numbers(cells) == numbers([*cells, "(1)"])[:-1] == values.tolist()


def test_mixed_units_are_refused(numbers):
    for cells in (["1 kg", "2 g"], ["$1", "€2"], ["1%", "2%", "3"]):
        with pytest.raises(ValueError, match="one unit"):
            numbers(cells)


def test_a_mark_that_could_be_either_needs_the_option_or_a_clue(numbers, table_of):
    for cells, separator in ((["1.234", "987"], ";"), (["1.234"], ";"), (["1,234"], "\t")):
        with pytest.raises(ValueError, match="--decimal point or --decimal comma"):
            numbers(cells, separator)
    with pytest.raises(ValueError, match="--decimal point or --decimal comma"):
        table_of('a,rooms\n1.234,"1,2"\n').numbers("a")
    assert numbers(["1.234", "987"], decimal="comma") == [1234, 987]
    assert numbers(["1.234", "987"], decimal="point") == [1.234, 987]
    assert numbers(["1.234", "5.678"], "\t") == [1.234, 5.678]
    assert numbers(["1,234", "987"], ",") == [1234, 987]
    assert table_of("a;b\n1.234;0,5\n").numbers("a") == [1234]
    assert table_of("a;b\n1.234;0.5\n").numbers("a") == [1.234]


DAYS = pd.date_range("2023-12-25", periods=21)
MONTHS = pd.date_range("1958-03-01", "2001-12-01", freq="MS")
HOURS = pd.date_range("2024-01-30 22:00", periods=30, freq="h")
DAY_FORMS = (
    "%Y-%m-%d|%Y/%m/%d|%Y%m%d|%d/%m/%Y|%m/%d/%Y|%d.%m.%Y|%d.%m.%y|%m/%d/%y|%y-%m-%d|%d %b %Y"
)
DAY_FORMS += "|%d-%b-%y|%d%b%Y|%B %d, %Y|%A, %d %B %Y|%Y年%m月%d日|%d. %m. %Y|%Y-%m-%dT00:00:00.000"
MONTH_FORMS = "%Y-%m|%Y%m|%m/%Y|%b %Y|%B %Y|%b-%y|%Y %b|%YM%m|%d/%m/%Y|%m/%d/%Y|%m/%d/%y|%d/%m/%y"
HOUR_FORMS = (
    "%Y-%m-%dT%H:%M:%S|%Y-%m-%d %H:%M|%d/%m/%Y %H:%M|%m/%d/%Y %I:%M:%S %p|%b %d, %Y, %I:%M%p"
)


@pytest.mark.parametrize(
    ("moments", "forms"), [(DAYS, DAY_FORMS), (MONTHS, MONTH_FORMS), (HOURS, HOUR_FORMS)], ids="dmh"
)
def test_date_spellings(times, moments, forms):
    for form in forms.split("|"):
        assert times(moments.strftime(form)) == list(moments.astype(str)), form


@pytest.mark.parametrize(
    ("name", "cells", "wanted"),
    [
        ("q", ["2023Q4", "2024Q1"], ["2023-10-01", "2024-01-01"]),
        ("q", ["Q4 2023", "Q1 2024"], ["2023-10-01", "2024-01-01"]),
        ("w", ["2020-W53", "2021-W01"], ["2020-12-28", "2021-01-04"]),
        ("d", ["1st Sept 2024", "2nd Sept 2024"], ["2024-09-01", "2024-09-02"]),
        ("d", ["1/31/2024", "2/1/2024"], ["2024-01-31", "2024-02-01"]),
        ("d", ["01.02.2024", "02.02.2024"], ["2024-02-01", "2024-02-02"]),
        (
            "d",
            ["2024-01-01 23:00", "2024-01-01 24:00"],
            ["2024-01-01 23:00:00", "2024-01-02 00:00:00"],
        ),
        ("date", [45292, 45293], ["2024-01-01", "2024-01-02"]),
        ("timestamp", [1704067200, 1704153600], ["2024-01-01", "2024-01-02"]),
        ("time", [1704067200000, 1704153600000], ["2024-01-01", "2024-01-02"]),
        ("year", [1991, 1990, 1995], ["1990", "1991", "1995"]),
        ("year;month", ["2023;12", "2024;1"], ["2023-12-01", "2024-01-01"]),
        ("Month;Year", ["Dec;2023", "Jan;2024"], ["2023-12-01", "2024-01-01"]),
        ("year;quarter", ["2023;4", "2024;1"], ["2023-10-01", "2024-01-01"]),
        (
            "date;time",
            ["2024-01-01;9:30", "2024-01-01;10:00"],
            ["2024-01-01 09:30:00", "2024-01-01 10:00:00"],
        ),
        (
            "date;hour",
            ["2024-01-01;9", "2024-01-01;10"],
            ["2024-01-01 09:00:00", "2024-01-01 10:00:00"],
        ),
        (
            "d",
            ["2024-03-10T01:00-05:00", "2024-03-10T03:00-0400"],
            ["2024-03-10 01:00:00-05:00", "2024-03-10 03:00:00-04:00"],
        ),
        ("", [1992, 1991, 1990], ["1990", "1991", "1992"]),
        ("", [192611, 192612, 192701], ["1926-11-01", "1926-12-01", "1927-01-01"]),
        ("T", [17.1, 17.2, 17.4], None),
        ("sales per year", [1500, 1600, 1800], None),
        ("month", [11, 12, 1, 2], None),
        ("time", [1949.0, 1949.083], None),
    ],
)
def test_other_times(times, name, cells, wanted):
    assert times(cells, name) == wanted


def test_day_or_month_first_needs_the_option(times):
    cells = ["01/02/2024", "02/02/2024", "03/02/2024"]
    with pytest.raises(ValueError, match="dmy for 2024-02-01 or --date-order mdy for 2024-01-02"):
        times(cells)
    assert times(cells, date_order="dmy")[-1] == "2024-02-03"
    assert times(cells, date_order="mdy")[-1] == "2024-03-02"
    with pytest.raises(ValueError, match="--date-order"):  # days of two months, with no year
        times(["Jan-30", "Jan-31", "Feb-01", "Feb-02"])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2024-02-28", "2024-02-30", "2024-03-01"], "row 3, column 'date', is '2024-02-30'"),
        (["2024-02-28", "29/01/2024", "2024-03-01"], "row 3, column 'date', is '29/01/2024'"),
        (["2024-02-28", "2024-03", "2024-03-02"], "row 3, column 'date', is '2024-03'"),
        (["13/01/2024", "01/14/2024", "15/01/2024"], "row 3, column 'date', is '01/14/2024'"),
        (["2. März 2024", "1. März 2024"], "row 2.*give a date such as"),
        (["0000-01-01", "2024-01-01"], "row 2.*years"),
        (["2024-02-28", "", "2024-03-01"], "row 3, column 'date', is empty"),
        (["2024-01-01 10:00", "2024-01-01 25:00"], "row 3"),
        (["2024-01-01 10:00Z", "2024-01-01 11:00"], "row 3.*offset"),
        (["2024-02-28", "2024-03-01", "2024-02-28"], "row 4.*'2024-02-28', and so is row 2"),
    ],
)
def test_a_bad_date_is_named(times, cells, message):
    with pytest.raises(ValueError, match=message):
        times(cells)


def test_a_year_twice_is_not_one_series(times):
    with pytest.raises(ValueError, match="give each time once"):
        times([1990, 1991, 1990, 1991], "year")


def test_the_hour_that_comes_twice_needs_a_zone(times):
    cells = [f"2023-10-29 0{hour}:00" for hour in (1, 2, 2, 3)]
    with pytest.raises(ValueError, match="--time-zone"):
        times(cells)
    for order in (cells, cells[::-1]):
        offsets = [time[-6:] for time in times(order, time_zone="Europe/Paris")]
        assert offsets == ["+02:00", "+02:00", "+01:00", "+01:00"]
    for zone in ("Paris", "../x", ""):
        with pytest.raises(ValueError, match="such as Europe/Paris"):
            times(cells, time_zone=zone)


@pytest.mark.parametrize(
    ("name", "cells", "wanted"),
    [
        ("date", ["2024033123", "2024040100"], ["2024-03-31 23:00:00", "2024-04-01 00:00:00"]),
        ("time", ["202403311405", "202403311400"], ["2024-03-31 14:00:00", "2024-03-31 14:05:00"]),
        ("MESS_DATUM", ["20240331140507"], ["2024-03-31 14:05:07"]),
        ("date", ["1711893600000000000"], ["2024-03-31 14:00:00+00:00"]),
        ("week", ["202352", "202401"], ["2023-12-25", "2024-01-01"]),
        ("week", ["2024-01", "2024-02"], ["2024-01-01", "2024-01-08"]),
        ("year;week", ["2023;52", "2024;1"], ["2023-12-25", "2024-01-01"]),
        ("Monat", ["01.2024", "12.2023", "11.2023"], ["2023-11-01", "2023-12-01", "2024-01-01"]),
        ("month", ["2023.12", "2024.01"], ["2023-12-01", "2024-01-01"]),
        ("year;week", ["2014;53", "2015;1"], ["2014-12-28", "2015-01-04"]),
        ("Year;Period", ["2023;M12", "2024;M01"], ["2023-12-01", "2024-01-01"]),
        ("YEAR;DOY", ["2023;365", "2024;1"], ["2023-12-31", "2024-01-01"]),
        ("YEAR;MO;DY;HR;minute", ["2023;5;6;7;8"], ["2023-05-06 07:08:00"]),
        ("date", ["2020.09", "2020.1", "2020.11"], ["2020-09-01", "2020-10-01", "2020-11-01"]),
        ("span", ["2024-01-01/2024-01-07", "2024-01-08/2024-01-14"], ["2024-01-01", "2024-01-08"]),
        (
            "span",
            ["1 Jan 2024 to 7 Jan 2024", "8 Jan 2024 to 14 Jan 2024"],
            ["2024-01-01", "2024-01-08"],
        ),
        ("date;time", ["2024-01-01;09:30 - 10:00"], ["2024-01-01 09:30:00"]),
        ("valid to;valid from", ["2024-01-08;2024-01-01"], ["2024-01-01"]),
        ("date", ["2024-02-28", "29/02/2024"], ["2024-02-28", "2024-02-29"]),
        (
            "date",
            ["01-02-2024", "1/13/2024", "02-02-2024", "02-03-2024", "2/14/2024"],
            ["2024-01-02", "2024-01-13", "2024-02-02", "2024-02-03", "2024-02-14"],
        ),
        ("season", ["2000/01", "1999/00"], ["1999", "2000"]),
        ("date", ["2010-11", "2011-12"], ["2010", "2011"]),
        ("date", ["2011-12"], ["2011-12-01"]),
        ("year", ["FY2023", "FY 2024"], ["2023", "2024"]),
    ],
)
def test_times_that_look_like_numbers_or_codes(times, name, cells, wanted):
    assert times(cells, name) == wanted


def test_days_with_no_year_are_not_taken_for_years(times):
    with pytest.raises(ValueError, match="give the year in four digits"):
        times(["Jan 01", "Jan 02", "Jan 03"])
    assert times(["Jan 01", "Jan 02"], date_order="mdy") == ["2001-01-01", "2002-01-01"]


@pytest.mark.parametrize(
    ("clocks", "wanted"), [("10:00 9:30 9:00", [3, 2, 1]), ("23:00 23:30 0:00", [1, 2, 3])]
)
def test_times_of_day_alone_order_one_day(table_of, clocks, wanted):
    table = table_of("time,v\n" + "".join(f"{c},{n}\n" for n, c in enumerate(clocks.split(), 1)))
    order_by_time(table, None, [])
    assert table.numbers("v").tolist() == wanted


def test_three_decimals_throughout_get_a_note(table_of):
    table = table_of("k\tv\na\t101.300\nb\t99.100\n")
    assert table.numbers("v").tolist() == [101.3, 99.1]
    assert "see --decimal" in table.notes[-1]
