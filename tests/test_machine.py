import os
import subprocess
import sys

import pytest

from analogon._machine import thread_count


def import_with(isa):
    code = "import analogon; print(analogon.instruction_set())"
    env = {**os.environ, "ANALOGON_SIMD": isa}
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)


def test_the_environment_chooses_the_instruction_set():
    assert import_with("baseline").stdout.strip() == "baseline"
    assert "ANALOGON_SIMD: unknown instruction set 'mmx'" in import_with("mmx").stderr


def test_an_explicit_thread_count_beats_the_environment(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert thread_count(None) == 1
    assert thread_count(5) == 5


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2", True, 10**6])
def test_a_bad_thread_count_is_refused(n_jobs):
    with pytest.raises(ValueError, match="n_jobs"):
        thread_count(n_jobs)
