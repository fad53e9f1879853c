"""Runs the benchmarks and prints their tables.

With --write it also replaces each table in docs/benchmarks that stands between the lines

    <!-- benchmark: NAME -->
    <!-- end -->

NAME is a module here, for its `rows`, or MODULE.FUNCTION for another function of the same kind.
"""

import argparse
import re
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from harness import table

HERE = Path(__file__).resolve().parent
PAGES = sorted((HERE.parent / "docs" / "benchmarks").glob("*.md"))
MARKED = re.compile(r"^<!-- benchmark: ([\w.]+) -->\n.*?^<!-- end -->$", re.MULTILINE | re.DOTALL)


def table_names() -> list[str]:
    """The tables that the pages show, and the `rows` of every module that they leave out."""
    shown = {name for page in PAGES for name in MARKED.findall(page.read_text("utf-8"))}
    modules = {path.stem for path in HERE.glob("*.py") if "\ndef rows(" in path.read_text("utf-8")}
    return sorted(shown | (modules - {name.partition(".")[0] for name in shown}))


def measure(name: str, data: Path) -> str:
    module, _, function = name.partition(".")
    text = ""
    for line in table(getattr(import_module(module), function or "rows")(data)):
        print(line, flush=True)
        text += line + "\n"
    return text


def write(name: str, text: str) -> None:
    block = f"<!-- benchmark: {name} -->\n\n{text}\n<!-- end -->"
    for page in PAGES:
        old = page.read_text("utf-8")
        if name in MARKED.findall(old):
            new = MARKED.sub(lambda found: block if found[1] == name else found[0], old)
            page.write_text(new, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("names", nargs="*", help="modules or tables to run (default: all)")
    parser.add_argument("--write", action="store_true", help="update the pages")
    arguments = parser.parse_intermixed_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")

    known, chosen = table_names(), []
    for wanted in arguments.names:
        found = [name for name in known if wanted in (name, name.partition(".")[0])]
        if not found:
            parser.error(f"no benchmark is called {wanted}; choose from {', '.join(known)}")
        chosen += found

    failed = []
    for name in chosen or known:
        print(f"\n## {name}\n", flush=True)
        # A new process for each table, so that none inherits another's memory or threads.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            job = pool.submit(measure, name, arguments.data)
        if error := job.exception():
            traceback.print_exception(error)
            failed.append(name)
        elif arguments.write:
            write(name, job.result())
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
