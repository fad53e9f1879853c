"""However a table is laid out and stored, it gives the clean file's result."""

import io
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from analogon._cli.files import limits
from analogon._cli.files.spelling import Spelling
from analogon._cli.files.table import read_file
from support import sheets
from support.sheets import write

FRAME = sheets.sales(30)[["date", "sales"]].rename(columns={"sales": "año"})
CLEAN = FRAME.to_csv(index=False)
HEAD, _, BODY = CLEAN.partition("\n")
LINES = CLEAN.splitlines(keepends=True)
EUROPEAN = FRAME.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")


def workbook(**pages):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "d mmm yy"}) as book:
        for name, rows in pages.items():
            sheet = book.add_worksheet(name)
            for at, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(at, 0, row)
    return content.getvalue()


ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
FORMS = {
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "quotes": FRAME.to_csv(index=False, quoting=1),
    "spaces before quotes": FRAME.to_csv(index=False, quoting=1).replace(",", ", "),
    "sep line": "sep=;\r\n" + EUROPEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "byte-order mark before a quote": FRAME.to_csv(index=False, quoting=1).encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "accent as its own character": CLEAN.replace("ñ", "n\u0303"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.upper(),
    "title": "Sales report, 2023\n\n" + CLEAN,
    "padded title": "Sales report;\n;\n" + EUROPEAN,
    "title that is a year": "2023,\n" + CLEAN,
    "export details": "Source,Till\nExported,2024-01-31\n# a, b, c, d\n" + CLEAN,
    "group names": "Details,Values\n" + CLEAN,
    "units": f"{HEAD}\n,kg\n{BODY}",
    "units in brackets": f"{HEAD}\n(day),(kg)\n{BODY}",
    "empty rows": "".join([*LINES[:3], "\n", "  \n", ",\n", *LINES[3:], "\n,\n"]),
    "total and remarks": CLEAN + "Total,33000\n\nSource: the till, 2024\n* provisional\n",
    "long preamble": "".join(f"Key {n},text\n" for n in range(40)) + CLEAN,
    "name that begins as a bitmap does": ("BMW sales\n" + CLEAN).encode("cp1252"),
    "long comment": "# Measured, checked, and sent; see below\n" * 200 + EUROPEAN,
    "title wider than the table": "Sales, north, by day, net\n" + CLEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "index column": FRAME.to_csv(),
    "unnamed dates": CLEAN.removeprefix("date"),
    "remarks": FRAME.assign(remark='a "b", c\nd; e').to_csv(index=False),
    "inch marks": CLEAN.replace("\n", ',5" pipe\n').replace('5" pipe', "remark", 1),
    "columns reversed": FRAME[["año", "date"]].to_csv(index=False),
    "newest first": FRAME[::-1].to_csv(index=False),
    "shuffled": FRAME.sample(frac=1, random_state=0).to_csv(index=False),
    "exports end to end": "".join(
        [*LINES[:9], LINES[0], *LINES[9:20], "\n", LINES[0], *LINES[20:]]
    ),
    "sections": "".join([*LINES[:13], "\nFebruary\n", *LINES[13:]]),
    "a row twice": "".join([*LINES[:9], *LINES[8:]]),
    "small table above": "latitude,longitude,height\n52.5,13.4,38\n\n" + CLEAN,
    "small table below": CLEAN + "\nshop,staff,opened\nNorth,4,1999\nSouth,2,2004\n",
    "same table below": CLEAN + "\nLast year\n" + CLEAN.replace("2023", "2022"),
    "numbers under the header": f"{HEAD}\nLatitude,52.5\nUpdated,2024-01-05\n{BODY}",
    "codes under the header": f"{HEAD}\n20d,14n\n{BODY}",
    "subtotal": "".join([*LINES[:13], "Total January,9000\n", *LINES[13:]]),
    "table right below": CLEAN + "By year\nyear,sum\n2021,5\n2022,6\n",
    "numbered footnotes": CLEAN + "\n1,Provisional\n2,Revised\n",
    "long notes below": CLEAN + "\n" + "".join(f"Note {n},on the data\n" for n in range(70)),
    "every other row empty": CLEAN.replace("\n", "\r\r\n"),
    "dates across": FRAME.set_index("date").T.assign(shop="a").set_index("shop").to_csv(),
    "formula filled down": CLEAN + ",#N/A\n,#N/A\n",
    "flags after numbers": "".join([*LINES[:-2], LINES[-2][:-1] + " p\n", LINES[-1][:-1] + "(e)"]),
    "inch marks beside quoted cells": "".join(
        line[:-1] + (",remark\n", ',5" pipe\n', ',"a, b"\n')[at and 1 + at % 2]
        for at, line in enumerate(LINES)
    ),
    "Parquet": FRAME.to_parquet(),
    "Parquet with an index": FRAME.set_index("date").to_parquet(),
    "Parquet of text": FRAME.astype(str).astype("category").to_parquet(),
    "workbook": workbook(data=ROWS),
    "workbook with notes and a title": workbook(
        notes=[["Made by the till"]],
        data=[[], ["", "Sales"], *(["", *row] for row in ROWS), ["", "Total", 33000]],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(cli, form):
    wanted = cli.json(f"forecast {write(CLEAN)} --experts fast")
    found = cli.json(f"forecast {write(FORMS[form], 'other')} --experts fast")
    assert (found["mean"], found["time"]) == (wanted["mean"], wanted["time"])
    assert (found["read"]["rows"], found["read"]["target"].lower()) == (
        30,
        "value" if "across" in form else "año",
    )


MONTHS = pd.period_range("2020-01", periods=36, freq="M")
MONTHLY = {
    "years and quarters above": "Period,v\n2020,9\n2021,9\n2021 Q1,9\n2021 Q2,9\n"
    + "".join(f"{m.strftime('%Y %b').upper()},{m.month}.5\n" for m in MONTHS),
    "each year's mean as month 13": "year,period,v\n"
    + "".join(f"{y},M{m:02},{m}.5\n" for y in (2020, 2021, 2022) for m in range(1, 14)),
    "each year written once": "Year,Month,v\n"
    + "".join(f"{m.year if m.month == 1 else ''},{m.month},{m.month}.5\n" for m in MONTHS),
}


@pytest.mark.parametrize("form", MONTHLY)
def test_months_are_found_among_longer_periods(cli, form):
    clean = "date,v\n" + "".join(f"{m},{m.month}.5\n" for m in MONTHS)
    wanted, found = (cli.json(f"forecast {write(text)}") for text in (clean, MONTHLY[form]))
    assert (found["mean"], found["time"]) == (wanted["mean"], wanted["time"])
    assert ("longer periods" in str(found["notes"])) == ("once" not in form)


def test_a_tab_is_the_separator_though_the_first_cells_hold_commas(cli):
    rows = ["unit,geo\t" + "\t".join(f"{month} " for month in MONTHS)]
    rows += [f"PC,{place}\t: \t: " + "\t5.5 " * 34 for place in ("AT", "BE", "DE")]
    found = cli.json("forecast " + write("\n".join(rows)))["series"]
    assert [(one["time"], one["mean"]) for one in found] == [(["2023-01-01"], [5.5])] * 3


def test_an_accent_after_a_long_stretch_of_ascii_decides_the_encoding(tmp_path):
    for encoding in "cp1252", "utf-8":
        content = ("k,v\n" + "a,1\n" * 100_000 + "año,2\n").encode(encoding)
        assert cells(tmp_path, content)["k"][-1] == "año"


@pytest.mark.parametrize("form", ["cp1252", "Parquet", "workbook"])
def test_standard_input_takes_every_format(cli, form):
    assert cli.json("forecast - --target AÑO", FORMS[form])["time"] == ["2023-02-19"]


def cells(tmp_path, content, **spelling):
    path = tmp_path / "file"
    write(content, path)
    table = read_file(path, Spelling(**spelling), [])
    return {name: table.column(name).cells.to_list() for name in table.names}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("v\n12,5\n13\n14,25\n", {"v": ["12,5", "13", "14,25"]}),
        ("Title\n\nv\n1\n2\n", {"v": ["1", "2"]}),
        ('v\n1\n""\n\n2\n', {"v": ["1", "NA", "2"]}),
        ("Sales, net\nv\n1.5\n2.5\n", {"v": ["1.5", "2.5"]}),
        ("1.5\n2\n", {"column 1": ["1.5", "2"]}),
        ("1,5\n2,7\n", {"column 1": ["1", "2"], "column 2": ["5", "7"]}),
        ("0,1\n2.5,3.5\n", {"0": ["2.5"], "1": ["3.5"]}),
        ("# x,y\n1,2\n", {"x": ["1"], "y": ["2"]}),
        ("x,y\n1,about 2\n3,4\n", {"x": ["1", "3"], "y": ["about 2", "4"]}),
        ("x,y\n1,2\n3\n", {"x": ["1", "3"], "y": ["2", None]}),
        ("g,y\nA,\nB,2\n", {"g": ["A", "B"], "y": [None, "2"]}),
        ("date,7203\n2024-01-02,5\n", {"date": ["2024-01-02"], "7203": ["5"]}),
        (
            "Price,Close,Close\nTicker,A,B\nDate,,\n2024-01-02,5,6\n",
            {"Date": ["2024-01-02"], "A": ["5"], "B": ["6"]},
        ),
        ("Title\n\nsky\ndry\nwet\n", {"sky": ["dry", "wet"]}),
        ("dry\nwet\ndry\n", {"column 1": ["dry", "wet", "dry"]}),
        ("g,y\nmean,1\nmax,2\nmean,3\n", {"g": ["mean", "max", "mean"], "y": ["1", "2", "3"]}),
        ("g\na\nb\nc\n1\na\n", {"g": ["a", "b", "c", "1", "a"]}),
        ("g\nx\n1\n2\nx\n1\n", {"g": ["x", "1", "2", "x", "1"]}),
        (
            "d;v\nJan 1, 2020;1.234,5 €\nJan 2, 2020;1.235,5 €\n",
            {"d": ["Jan 1, 2020", "Jan 2, 2020"], "v": ["1.234,5 €", "1.235,5 €"]},
        ),
    ],
)
def test_small_awkward_files(tmp_path, text, wanted):
    assert cells(tmp_path, text) == wanted


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("row", [["1,5", "2,5"], ["Jan 1, 2020", "1.234,5 €"], ["2.5", "a; b"]])
def test_the_separator_is_found_among_other_marks(tmp_path, separator, row):
    frame = pd.DataFrame([row] * 80, columns=["a", "b"])
    assert cells(tmp_path, frame.to_csv(index=False, sep=separator), header=1) == frame.to_dict(
        "list"
    )


def test_options_overrule_what_is_found(tmp_path):
    assert cells(tmp_path, "10  20\n 1   2\n", separator="space", header=1) == {
        "10": ["1"],
        "20": ["2"],
    }
    assert cells(tmp_path, "a\nb\n", header=0) == {"column 1": ["a", "b"]}
    assert cells(tmp_path, "売上\n1\n".encode("cp932"), encoding="cp932") == {"売上": ["1"]}


def test_splitting_agrees_with_the_csv_module(tmp_path):
    random = np.random.default_rng(0)
    cell = ["", " ", "1", " 2.5", "é", '"7"', '" b "', '""']
    for _ in range(60):
        rows = [random.choice(cell, random.integers(4)) for _ in range(12)]
        body = "\n".join(map(",".join, rows)) + "\n1,2,3"
        plain, quoted = (
            cells(tmp_path, head + body, header=1, separator=",")
            for head in ("a,b,c\n", 'a, "b",c\n')
        )
        assert plain == quoted


def test_the_summary_says_what_was_read_and_skipped(cli):
    write(f"Report;\n{EUROPEAN}Total;9")
    text = cli.text("forecast in.csv")
    assert "in.csv (semicolon-separated): 30 rows" in text
    assert "'date', 2023-01-20 to 2023-02-18" in text
    assert "Season     7" in text
    assert "Skipped row 1 above the header" in text
    assert "Skipped row 33 below the data: 'Total 9'" in text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "in.csv is empty"),
        ("date,v\n", "no rows of data"),
        ("date,v\n2024-01-01,5\n2024-01-02,1,234\n", "row 3, has 3 cells, but row 1 has 2"),
        ('v,note\n1,"open\n2,b\n', "row 2, has a quoted cell that does not end"),
        ("k,v\n" + "a,1\n" * 30_000 + "a,1,5\n", "row 30002, has 3 cells, but row 1 has 2"),
        ("t,v\n1,1\n2,2\n\n3,oops\n4,4\n5,5\n", "row 5, column 'v', is 'oops'"),
        (CLEAN + "\n2023-02-19x,5\n", "row 33, column 'date'"),
        ("v,v\n1,2\n3,4\n", "the column 'v' twice"),
        ("".join([*LINES[:5], "soon,5\n", *LINES[5:]]), "row 6, column 'date', is 'soon'"),
        (CLEAN + ",33000\n", "row 32, column 'date', is empty"),
        (bytes(range(256)) * 4, "is not text"),
        (FORMS["Parquet"][:-50], "damaged Parquet"),
        (FORMS["workbook"][:-50], "not a workbook"),
        (workbook(a=ROWS, b=ROWS), "give --sheet one of 'a', 'b'"),
        (workbook(a=[]), "in.csv is empty"),
        (
            workbook(a={0: [1], 1_000_000: [""] * 9000 + [2]}),
            "reaches row 1,000,001 and column 9,001",
        ),
        ("1," * 30_000, "at most 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_refusals_name_the_cause(cli, content, message):
    assert message in cli.error(f"forecast {write(content)}")


def test_a_sheet_is_chosen_by_name(cli):
    write(workbook(Jan=ROWS[:9], Feb=ROWS))
    assert cli.json("forecast in.csv --sheet feb")["read"]["rows"] == 30
    assert "one of 'Jan', 'Feb'" in cli.error("forecast in.csv --sheet Mar")


def test_a_workbooks_own_numbers_are_never_in_doubt(tmp_path):
    write(workbook(a=[["own", "typed"], [1.234, "1,5"], [987, "2,5"]]), tmp_path / "book")
    for decimal in (None, "comma"):
        table = read_file(tmp_path / "book", Spelling(decimal=decimal), [])
        assert [*table.numbers("own"), *table.numbers("typed")] == [1.234, 987, 1.5, 2.5]


def test_a_workbooks_times_lose_their_drift(cli):
    start, step = pd.Timestamp("2024-01-01"), pd.Timedelta("1h") - pd.Timedelta("2ms")
    write(workbook(a=[["when", "v"], *([start + n * step, n] for n in range(30))]))
    assert cli.json("forecast in.csv")["time"] == ["2024-01-02T06:00:00"]


def test_damaged_files_get_a_result_or_a_message(cli):
    random = np.random.default_rng(0)
    forms = [form if isinstance(form, bytes) else form.encode() for form in FORMS.values()]
    for form in forms * 3:
        content = bytearray(form)
        for place in random.integers(len(content), size=3):
            content[place : place + random.integers(9)] = (
                random.choice([*b'",;\n\0 -.09e\xff'], 2).astype("u1").tobytes()
            )
        result = cli(f"forecast {write(bytes(content))} --experts fast")
        assert (result.exit_code == 0) != ("Error: " in result.stderr)


def test_size_limits_refuse_before_parsing(cli, monkeypatch):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 5000)
    monkeypatch.setattr(limits, "MAX_BYTES", 4000)
    assert "more than 4,000 bytes" in cli.error(f"forecast {write(packed.getvalue())}")
    assert "more than 4,000 bytes" in cli.error(f"forecast {write(CLEAN * 9)}")
    assert "more than 4,000 bytes" in cli.error("forecast -", CLEAN * 9)
    monkeypatch.setattr(limits, "MAX_CELLS", 50)
    assert "more than 50 cells" in cli.error(f"forecast {write(CLEAN)}")
    assert "more than 50 cells" in cli.error(f"forecast {write(FORMS['Parquet'])}")


def test_parquet_columns_of_other_types_are_left_alone_or_named(cli):
    frame = pl.from_pandas(FRAME).with_columns(tags=pl.lit([1, 2]), wait=pl.duration(days=1))
    frame.write_parquet("in.parquet")
    assert cli.json("forecast in.parquet")["read"]["not_used"] == ["tags", "wait"]
    assert "column 'tags'" in cli.error("forecast in.parquet --target tags")
    assert "neither dates nor numbers" in cli.error("forecast in.parquet --time wait")


def test_a_parquet_date_is_joined_to_its_time_of_day(cli):
    hours = pl.Series(pd.date_range("2024-01-01", periods=30, freq="h"))
    frame = pl.DataFrame({"date": hours.dt.date(), "time": hours.dt.time(), "v": FRAME["año"]})
    frame.write_parquet("in.parquet")
    assert cli.json("forecast in.parquet")["time"] == ["2024-01-02T06:00:00"]
