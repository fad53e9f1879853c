"""The time to import the package, and to build it from nothing."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Row, main, seconds

ROOT = Path(__file__).resolve().parents[1]


def python(*arguments: object, **options: object) -> None:
    subprocess.run([sys.executable, *arguments], check=True, **options)


def imports(data: Path) -> Iterator[Row]:
    """Each time is that of a whole process. Most of the package loads when a name is first used."""
    numpy = seconds(partial(python, "-c", "import numpy"))
    for code in [
        "import analogon",
        "from analogon import Forecaster",
        "from analogon import ImpreciseGP",
    ]:
        yield Row(f"`{code}`", seconds(partial(python, "-c", code)), "`import numpy`", numpy)


def build(data: Path) -> Iterator[Row]:
    """With pip's own isolated environment, and without any compiler cache."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT]
        work = partial(python, *command, env={**os.environ, "CCACHE_DISABLE": "1"})
        yield Row("`pip wheel .` on two cores", seconds(work, repeats=1))


def rows(data: Path) -> Iterator[Row]:
    yield from imports(data)
    yield from build(data)


if __name__ == "__main__":
    main(rows)
