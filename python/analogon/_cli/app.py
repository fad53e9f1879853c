"""Makes a command of each verb, with the options, the outputs and the errors that all share."""

import inspect
import io
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

import analogon
from analogon._cli.files.spelling import Spelling
from analogon._cli.job import JOB_OPTIONS, Job
from analogon._cli.outputs import STANDARD_OUTPUT, check_outputs, delimited, write_outputs
from analogon._cli.report import Report, as_json, summary
from analogon._cli.state import exclusive, saving
from analogon._cli.verbs.backtest import backtest
from analogon._cli.verbs.classify import classify
from analogon._cli.verbs.combine import combine
from analogon._cli.verbs.compare import compare
from analogon._cli.verbs.forecast import forecast
from analogon._cli.verbs.gp import gp
from analogon._cli.words import printable
from analogon._extras import MissingExtraError

Verb = Callable[..., Report]

app = typer.Typer(
    help="Prediction from precedent: forecasts, labels, portfolios and curves from a file.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"analogon {analogon.__version__}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")


def _run(verb: Verb, job: Job, options: dict[str, Any]) -> None:
    check_outputs(job)
    with exclusive(job):
        report = verb(job, **options)
        job.read["not_used"] = [name for name in job.table.names if name not in job.used]
        # The state moves on last, so that if an output fails the same rows are new again.
        with saving(job, report.model):
            write_outputs(job, report)
            _print(job, report)
    if report.partial:
        raise typer.Exit(3)


def _print(job: Job, report: Report) -> None:
    job.notes[:] = dict.fromkeys(job.notes)
    with job.asking():
        text = as_json(job, report) if job.json else summary(job, report)
    piped = job.output == STANDARD_OUTPUT
    if piped:
        sys.stdout.buffer.write(delimited(report.table()))
        sys.stdout.flush()
    print(text, file=sys.stderr if piped else sys.stdout, flush=True)


def _message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "memory ran out; give fewer rows or columns at a time"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _add(verb: Verb, *, resumes: bool = True) -> None:
    own = dict(list(inspect.signature(verb).parameters.items())[1:])
    shared = {name: option for name, option in JOB_OPTIONS.items() if resumes or name != "state"}
    spelling = inspect.signature(Spelling).parameters

    def command(**given: Any) -> None:
        job = Job(**{name: given[name] for name in shared})
        job.spelling = Spelling(**{name: given[name] for name in spelling})
        job.options = list(own)
        try:
            _run(verb, job, {name: given[name] for name in own})
        except BrokenPipeError:
            raise  # typer ends quietly
        except (ValueError, OSError, MemoryError, MissingExtraError) as error:
            for note in dict.fromkeys(job.notes):
                print(printable(f"Note: {note}"), file=sys.stderr)
            print(printable(f"Error: {_message(error)}"), file=sys.stderr)
            raise typer.Exit(1) from None

    options = [*own.values(), *shared.values(), *spelling.values()]
    command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [option.replace(kind=option.KEYWORD_ONLY) for option in options]
    )
    app.command(verb.__name__, help=verb.__doc__)(command)


_add(forecast)
_add(classify)
_add(combine)
_add(backtest)
_add(gp)
_add(compare, resumes=False)
