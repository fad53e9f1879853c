"""--output, --plot and --state. Each is written whole, and never over something that is needed."""

import io
import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import polars as pl

from analogon._atomic import replacing
from analogon._cli.files.table import STANDARD_INPUT
from analogon._cli.job import Job
from analogon._cli.report import Report
from analogon._data.errors import InputError
from analogon._data.storage import is_saved_model
from analogon._extras import require

STANDARD_OUTPUT = Path("-")
_SUFFIXES = {"--output": (".csv", ".tsv", ".parquet"), "--plot": (".png", ".svg", ".pdf")}


def _same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)


def _is_input(job: Job, path: Path) -> bool:
    if job.file != STANDARD_INPUT:
        return _same(job.file, path)
    with suppress(OSError):  # the shell may have opened that very file
        return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
    return False


def check_outputs(job: Job) -> None:
    """Refuses, before any work is done, whatever could not or should not be written."""
    printed = job.output == STANDARD_OUTPUT
    if printed and job.json:
        raise InputError("--output", "- and --json would both print; give one of them")
    paths = {"--state": job.state, "--output": None if printed else job.output, "--plot": job.plot}
    earlier: dict[str, Path] = {}
    for option, path in paths.items():
        if path is None:
            continue
        folder = Path(os.path.realpath(path)).parent
        clash = next((other for other, taken in earlier.items() if _same(path, taken)), None)
        if _is_input(job, path):
            fault = "is the input; give another name"
        elif clash:
            fault = f"is also {clash}; give another name"
        elif path == STANDARD_OUTPUT or (path.exists() and not path.is_file()):
            fault = "is not a file; give a file's name"
        elif not folder.is_dir():
            fault = "is in a folder that does not exist"
        elif not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            fault = "you may not write to"
        elif option in _SUFFIXES and path.exists() and is_saved_model(path):
            fault = "holds a saved model; give another name"
        elif option in _SUFFIXES and path.suffix.lower() not in _SUFFIXES[option]:
            fault = f"does not end in {' or '.join(_SUFFIXES[option])}"
        else:
            earlier[option] = path
            continue
        raise InputError(option, f"is {path}, which {fault}")
    if job.plot is not None:
        require("matplotlib", "plot").use("agg")


def _inert(text: pl.Series) -> pl.Series:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    number = text.str.contains(r"^[+-]([0-9]+\.?[0-9]*)?$")
    return ("'" + text).zip_with(text.str.contains(r"^\s*[=+@-]") & ~number, text).alias(text.name)


def _for_spreadsheets(frame: pl.DataFrame) -> pl.DataFrame:
    safe = frame.with_columns(_inert(column) for column in frame if column.dtype == pl.String)
    safe.columns = _inert(pl.Series(frame.columns)).to_list()
    return safe


def delimited(frame: pl.DataFrame, separator: str = ",", header: bool = True) -> bytes:
    """CSV in UTF-8."""
    text = io.BytesIO()
    _for_spreadsheets(frame).write_csv(
        text, separator=separator, include_header=header, datetime_format="%Y-%m-%d %H:%M:%S%.f"
    )
    return text.getvalue()


def _separator(path: Path) -> str:
    return "\t" if path.suffix.lower() == ".tsv" else ","


def _ends_with(path: Path, frame: pl.DataFrame) -> bool:
    if path.suffix.lower() != ".parquet":
        return path.read_bytes().endswith(delimited(frame, _separator(path), header=False))
    with suppress(pl.exceptions.PolarsError):
        return pl.read_parquet(path.read_bytes()).tail(frame.height).equals(frame)
    return False


def write_outputs(job: Job, report: Report) -> None:
    """Writes the table and the picture. A run that learnt nothing keeps those of the last."""
    with ExitStack() as drafts:
        if job.output not in (None, STANDARD_OUTPUT) and (path := job.output):
            frame = report.table()
            if report.idle and path.exists() and _ends_with(path, frame):
                job.notes.append(f"Nothing is new, so {path} is left as it is.")
            elif path.suffix.lower() == ".parquet":
                frame.write_parquet(content := io.BytesIO())  # polars hides a failed write's cause
                drafts.enter_context(replacing(path)).write(content.getbuffer())
            else:
                drafts.enter_context(replacing(path)).write(delimited(frame, _separator(path)))
        if job.plot is not None and report.idle:
            job.notes.append(f"Nothing is new, so {job.plot} is not drawn.")
        elif job.plot is not None:
            with job.asking():
                figure = report.plot().figure
                draft = drafts.enter_context(replacing(job.plot))
                figure.savefig(draft, format=job.plot.suffix[1:].lower(), dpi=150)
            require("matplotlib.pyplot", "plot").close(figure)
