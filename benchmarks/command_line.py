"""The command line: whole commands, the reader alone, and how time and memory grow."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl

from analogon._cli.files.ordering import order_by_time
from analogon._cli.files.spelling import Spelling
from analogon._cli.files.table import read_file
from harness import Row, main, seconds

CO2 = Path(__file__).resolve().parents[1] / "examples" / "co2.csv"
PANDAS = f"pandas {pd.__version__}"
# A child's peak memory starts from its parent's, so a small process stands between.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
print(time.perf_counter() - start, megabytes / (1024 if sys.platform == "darwin" else 1))
"""
READER = """
import pathlib, sys
from analogon._cli.files import ordering, spelling, table
found = table.read_file(pathlib.Path(sys.argv[1]), spelling.Spelling(), [])
times, values = ordering.order_by_time(found, None, []), found.numbers("actual")
"""
PEER_SCRIPT = """
import sys, pandas
from statsforecast.models import AutoETS
y = pandas.read_csv(sys.argv[1]).co2.interpolate().to_numpy()
print(AutoETS(season_length=12).forecast(y, h=12, level=[90]))
"""


def python(*arguments: object, repeats: int = 3) -> tuple[float, float]:
    """The least wall time of a new process, and its peak memory in MB."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    runs = [subprocess.check_output(command).split() for _ in range(repeats)]
    return min((float(time), round(float(memory))) for time, memory in runs)


analogon = partial(python, "-m", "analogon")


def hourly(rows: int, columns: int) -> pl.DataFrame:
    """A daily cycle with noise in each column; the first is called "actual"."""
    hours = np.arange(rows)
    noise = np.random.default_rng(0).normal(size=(columns, rows))
    values = (100 + 10 * np.sin(2 * np.pi * hours / 24) + noise).round(2)
    names = ["actual", *(f"model {n}" for n in range(1, columns))]
    dates = (np.datetime64("1950-01-01T00") + hours).astype("M8[us]")
    return pl.DataFrame({"date": dates, **dict(zip(names, values, strict=True))})


def write(frame: pl.DataFrame, path: Path, **options: object) -> Path:
    frame.write_csv(path, **{"datetime_format": "%Y-%m-%d %H:%M:%S"} | options)
    return path


def rows(data: Path) -> Iterator[Row]:
    yield Row("`--version`", analogon("--version")[0])
    ours, theirs = analogon("forecast", CO2, "--horizon", 12), python("-c", PEER_SCRIPT, CO2)
    yield Row("`forecast co2.csv --horizon 12`", ours[0], "pandas and AutoETS", theirs[0])
    for line in (
        "forecast nyc_taxi.csv --horizon 48",
        "classify nebraska_rain.csv --inputs all",
        "combine electric_load_experts.csv --target load",
        "backtest djia.csv --relatives --fee 0.001",
        "gp mcycle.csv",
        "compare bone_density.csv",
    ):
        verb, name, *options = line.split()
        yield Row(f"`{line}`", analogon(verb, data / name, *options, repeats=2)[0])


def read_all(path: Path) -> None:
    table = read_file(path, Spelling(), [])
    order_by_time(table, None, [])
    for name in table.names[1:]:
        table.numbers(name)


def reading(data: Path) -> Iterator[Row]:
    """We work out the spelling and check each cell; pandas is told the spelling."""
    long, european = hourly(1_000_000, 2), "%d.%m.%Y %H:%M"
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.xlsx"
        for job, frame, ours, theirs in (
            ("1,000,000 x 3, plain CSV", long, {}, {}),
            ("1,000,000 x 3, every cell quoted", long, {"quote_style": "always"}, {}),
            (
                "1,000,000 x 3, decimal commas, day first",
                long,
                {"separator": ";", "decimal_comma": True, "datetime_format": european},
                {"sep": ";", "decimal": ",", "date_format": european},
            ),
            ("5,000 x 501, plain CSV", hourly(5000, 500), {}, {}),
            ("50,000 x 501, plain CSV", hourly(50_000, 500), {}, {}),
        ):
            write(frame, path, **ours)
            peer = partial(pd.read_csv, path, parse_dates=["date"], **theirs)
            yield Row(job, seconds(partial(read_all, path)), PANDAS, seconds(peer))
        memory = python("-c", READER, write(hourly(5_000_000, 1), path), repeats=1)[1]
        yield Row("5,000,000 x 2, plain CSV: peak memory", memory, unit="MB")
        long.write_parquet(path)
        peer = partial(pd.read_parquet, path)
        yield Row(
            "1,000,000 x 3, Parquet",
            seconds(partial(read_all, path)),
            PANDAS,
            seconds(peer),
        )
        long[:50_000].to_pandas().to_excel(path, index=False, engine="xlsxwriter")
        peer = partial(pd.read_excel, path, engine="calamine")
        yield Row("50,000 x 3, workbook", seconds(partial(read_all, path)), PANDAS, seconds(peer))


def growth(data: Path) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        path, output, state = (Path(folder) / name for name in ("in.csv", "out.csv", "state"))
        for job, columns, options in (
            ("`combine`, 3 forecasts, with `--output`", 4, ["combine", "--output", output]),
            ("`forecast --experts fast`", 1, ["forecast", "--experts", "fast"]),
        ):
            for count in (10_000, 100_000, 1_000_000):
                time, memory = analogon(*options, write(hourly(count, columns), path), repeats=1)
                yield Row(f"{job}, {count:,} rows", time)
                yield Row("its peak memory", memory, unit="MB")
        frame = hourly(100_001, 1)
        for job, part in (("first run", frame[:-1]), ("one row more", frame)):
            time, _ = analogon("forecast", write(part, path), "--state", state, repeats=1)
            yield Row(f"`forecast --state`, 100,000 rows: {job}", time)


if __name__ == "__main__":
    main(rows)
