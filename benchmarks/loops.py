"""The core's own dense algebra beside Eigen's. It builds and runs loops.cpp."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import Row, main

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "loops"


def rows(data: Path) -> Iterator[Row]:
    configure = ["cmake", "-S", ROOT, "-B", BUILD, "-DANALOGON_TESTS=ON"]
    for command in configure, ["cmake", "--build", BUILD, "--target", "time_loops", "--parallel"]:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    for line in subprocess.check_output([BUILD / "time_loops"], text=True).splitlines():
        job, ours, eigen = line.split("\t")
        yield Row(job, float(ours), "Eigen", float(eigen))


if __name__ == "__main__":
    main(rows)
