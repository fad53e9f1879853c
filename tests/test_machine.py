import os
import subprocess
import sys

import pytest

from analogon import _machine
from analogon._machine import free_memory, thread_count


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


@pytest.mark.parametrize(
    "files",
    [
        {
            "proc/self/cgroup": "0::/jobs/ours\n",
            "sys/fs/cgroup/jobs/ours/cpu.max": "max 100000\n",
            "sys/fs/cgroup/jobs/ours/memory.max": "max\n",
            "sys/fs/cgroup/jobs/cpu.max": "50000 100000\n",
            "sys/fs/cgroup/jobs/memory.max": "3072000\n",
        },
        {
            "proc/self/cgroup": "5:memory:/jobs/ours\n4:cpu,cpuacct:/jobs\n3:pids:/\n",
            "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n",
            "sys/fs/cgroup/cpu/jobs/cpu.cfs_quota_us": "50000\n",
            "sys/fs/cgroup/cpu/jobs/cpu.cfs_period_us": "100000\n",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": "3072000\n",
        },
    ],
    ids=["version 2", "version 1"],
)
def test_nested_control_groups_limit_threads_and_memory(tmp_path, monkeypatch, files):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(_machine, "_ROOT", tmp_path)
    monkeypatch.setattr(_machine, "_cpu_quota", _machine._cpu_quota.__wrapped__)
    assert free_memory() == float("inf")
    for name, text in (files | {"proc/self/status": "VmRSS:\t 1000 kB\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert (thread_count(None), free_memory()) == (1, 2_048_000)
