"""A daily job loses no rows and keeps its state whole, whatever the machine does."""

import os
import subprocess
import sys
from pathlib import Path

import filelock
import pytest

import analogon as an
from analogon._cli import app
from analogon._cli.files import limits
from support import sheets
from support.sheets import write

FRAME = sheets.sales()[["date", "sales"]]
LINE = "forecast in.csv --experts fast --state model"


def start(line, **options):
    command = [sys.executable, "-m", "analogon", *line.split()]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_a_second_job_waits_and_goes_on_from_the_first(cli):
    write(FRAME[:40])
    cli.text(LINE.replace("model", "first"))
    write(FRAME[40:])
    with filelock.FileLock(".model.lock"):
        second = start(LINE)
        assert b"Waiting for another job" in second.stderr.readline()
        os.rename("first", "model")
    assert b"20 new rows" in second.communicate()[0]
    assert an.load("model").n_rows == 60


def test_the_lock_is_held_until_the_state_is_saved(cli, monkeypatch):
    def replace(draft, target):
        with pytest.raises(filelock.Timeout):
            filelock.FileLock(".model.lock").acquire(blocking=False)
        os.replace(draft, target)

    write(FRAME)
    monkeypatch.setattr(Path, "replace", replace)
    cli.text(LINE)
    assert an.load("model").n_rows == 60


def test_a_summary_that_cannot_be_printed_leaves_the_state(cli, monkeypatch):
    def full(job, report):
        raise OSError(28, "No space left on device")

    cli.text(LINE.replace("in.csv", write(FRAME[:40])))
    write(FRAME)
    monkeypatch.setattr(app, "_print", full)
    assert cli.error(LINE) == "No space left on device"


def test_a_limit_on_the_size_of_files_gets_a_message(cli, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would cut its caches short
    job = start(
        f"forecast {write(FRAME)} --experts fast -o out.parquet",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)),
    )
    assert job.communicate()[1].endswith(b"File too large\n")
    assert (job.returncode, os.listdir()) == (1, ["in.csv"])


def test_a_file_that_memory_cannot_hold_is_refused(cli, monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 2e6)
    assert "2 MB is left" in cli.error("forecast -", "v\n" + "1\n" * 100_000)


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root gives files away")
def test_saving_keeps_the_owner_and_syncs_the_folder(cli, monkeypatch):
    an.Combiner().save("model")
    os.chown("model", 1234, 4321)
    os.chmod("model", 0o640)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file).st_ino))
    an.Combiner().save("model")
    new = os.stat("model")
    assert (new.st_uid, new.st_gid, new.st_mode & 0o777) == (1234, 4321, 0o640)
    assert synced == [new.st_ino, os.stat(".").st_ino]
