"""What only a real process shows: the entry point, a terminal, and a missing extra."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from typer.main import get_command

from analogon._cli import main
from analogon._cli.app import app
from support import sheets
from support.sheets import write

ROOT = Path(__file__).resolve().parents[2]


def analogon(*arguments, **options):
    command = [sys.executable, "-m", "analogon", *arguments]
    return subprocess.run(command, **{"capture_output": True} | options, check=False)


def test_the_script_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    assert EntryPoint("analogon", project["project"]["scripts"]["analogon"], "").load() is main


@pytest.mark.parametrize("module", ["typer", "polars"])
def test_without_the_extra_it_says_how_to_install(module):
    code = f"import sys; sys.modules[{module!r}] = None; import analogon.__main__"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert 'pip install ".[cli]"' in result.stderr


def test_without_matplotlib_a_plot_is_refused_before_any_work(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install ".[plot]"' in cli.error("forecast none.csv --plot out.png")


def test_a_redirected_input_is_not_overwritten(cli):
    with open(write(sheets.forecasts())) as file:
        result = analogon("combine", "-", "--output", "in.csv", stdin=file)
    assert result.stderr == b"Error: --output is in.csv, which is the input; give another name\n"


def test_an_ascii_terminal_gets_escapes_and_a_pipe_gets_no_bar(cli):
    plain = {**os.environ, "PYTHONIOENCODING": "ascii"}
    result = analogon("forecast", write("año\n1\n2\n"), env=plain)
    assert (result.returncode, result.stderr) == (0, b"")
    assert rb"a\xf1o" in result.stdout


def test_a_terminal_gets_a_bar(cli):
    screen, terminal = pytest.importorskip("pty").openpty()
    options = {"capture_output": False, "stdout": subprocess.PIPE, "stderr": terminal}
    colour = {**os.environ, "TERM": "xterm", "PYTHONIOENCODING": "utf-8"}
    result = analogon("combine", write(sheets.forecasts()), "--json", env=colour, **options)
    os.close(terminal)
    assert "━" in os.read(screen, 65536).decode()
    os.close(screen)
    assert result.stdout.startswith(b"{")


def test_the_manual_names_every_option_and_its_examples_run(cli):
    page = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    verbs = get_command(app).commands.values()
    options = {name for verb in verbs for option in verb.params for name in option.opts}
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", page)) == {
        o for o in options if o[:2] == "--"
    }
    shutil.copytree(ROOT / "examples", "examples")
    lines = re.findall(r"^analogon (.* examples/.*)$", page, re.MULTILINE)
    assert lines
    for line in lines:
        cli.text(line)
