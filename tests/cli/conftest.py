import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from analogon._cli.app import app


class Command:
    """Runs `analogon` in this process, in an empty folder. A traceback fails the test."""

    def __call__(self, line, stdin=None):
        return CliRunner().invoke(app, shlex.split(line), input=stdin, catch_exceptions=False)

    def text(self, line, stdin=None):
        result = self(line, stdin)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def json(self, line, stdin=None):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self.text(f"{line} --json", stdin), parse_constant=refuse)

    def error(self, line, stdin=None):
        """The message of a refusal, which leaves every file as it was."""

        def files():
            paths = (path for path in Path().rglob("*") if path.suffix != ".lock")
            return {path: path.read_bytes() for path in paths if path.is_file()}

        before, result = files(), self(line, stdin)
        assert (result.exit_code, result.stdout) == (1, "")
        assert files() == before
        return result.stderr.splitlines()[-1].removeprefix("Error: ")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command()
