import signal
from pathlib import Path

import pandas as pd
import pytest

from analogon import _core

pytest.register_assert_rewrite("support")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_interrupts():
    """A shell starts a background job with SIGINT ignored, and Python leaves it so."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, usual)


@pytest.fixture(scope="session")
def data_folder():
    """Where the data sets that cannot be committed are, if they are anywhere."""
    return SHARED / "data"


@pytest.fixture(scope="session")
def real_data():
    """Reads a data set that cannot be committed, or skips the test where it is absent."""

    def read(name, folder="data"):
        path = SHARED / folder / f"{name}.csv"
        if not path.exists():
            pytest.skip(f"{name}.csv is not redistributable, and ../shared/{folder} lacks it")
        return pd.read_csv(path)

    return read


@pytest.fixture(params=_core.instruction_sets())
def each_instruction_set(request):
    """Runs the test once with each instruction set that this processor has."""
    usual = _core.instruction_set()
    _core.select_instruction_set(request.param)
    yield request.param
    _core.select_instruction_set(usual)
