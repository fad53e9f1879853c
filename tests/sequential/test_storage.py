import io
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

import analogon as an
from analogon._sequential import locks
from support.damage import rewrite
from support.subject import state


def small():
    return an.Combiner().fit([1.0, 2.0], {"a": [1, 3], "b": [0, 2]}, time=[1, 2])


def test_the_file_is_a_plain_npz_at_exactly_the_path(tmp_path):
    small().save(str(tmp_path / "model.v1"))
    assert os.listdir(tmp_path) == ["model.v1"]
    with np.load(tmp_path / "model.v1", allow_pickle=False) as entries:
        assert b'"model": "Combiner"' in entries["header"].tobytes()
        assert entries["time.instants"].tolist() == [1, 2]


def test_a_file_from_the_first_release_opens():
    model = an.load(Path(__file__).parent / "combiner_format_1.npz")
    model.update(4.0, time="2024-01-04")
    expected = an.Combiner().fit(
        [1, 2, 3, 4], {"a": [1.5, 2.5, 2.0, 4.5], "b": [0.0, 2.5, 3.5, 3.0]}
    )
    assert model.explain().weights == pytest.approx(expected.explain().weights)


@pytest.mark.skipif(os.name != "posix", reason="links and modes are POSIX's")
def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    small().save(link)
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o600
    assert state(an.load(target)) == state(small())


def test_a_failed_save_leaves_the_old_file_alone(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    small().save(tmp_path / "model")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        an.Combiner().save(tmp_path / "model")
    assert os.listdir(tmp_path) == ["model"]
    assert state(an.load(tmp_path / "model")) == state(small())


SAVER = """
import sys, numpy as np, analogon as an
models = [an.Combiner().fit(np.ones(n), np.ones((n, 20)), time=np.arange(n)) for n in (9000, 9001)]
models[0].save(sys.argv[1])
print(flush=True)
while True:
    for model in models:
        model.save(sys.argv[1])
"""


@pytest.mark.parametrize("pause", [0.0, 0.003, 0.02])
def test_a_process_killed_while_it_saves_leaves_a_whole_file(pause, tmp_path):
    path = tmp_path / "model"
    with subprocess.Popen([sys.executable, "-c", SAVER, path], stdout=subprocess.PIPE) as saver:
        try:
            saver.stdout.readline()
            time.sleep(pause)
            while len(os.listdir(tmp_path)) < 2:  # until a write is under way
                assert saver.poll() is None
        finally:
            saver.kill()
    assert an.load(path).n_rows in (9000, 9001)


def test_other_files_are_not_models(tmp_path):
    (tmp_path / "text").write_text("date,y\n2021-01-01,1\n")
    np.savez(tmp_path / "arrays.npz", y=np.ones(3))
    for name in ("text", "arrays.npz"):
        with pytest.raises(ValueError, match=f"{name}.*not a saved analogon model"):
            an.load(tmp_path / name)
    rewrite(tmp_path / "odd", {"format": 1, "model": "load"}, {})
    with pytest.raises(ValueError, match="'load' is not a model"):
        an.load(tmp_path / "odd")


@pytest.mark.parametrize("trick", ["lying header", "zip bomb", "pickle"])
def test_a_hostile_file_allocates_nothing_large(trick, tmp_path):
    content = io.BytesIO()
    descr, shape = ("|O", (1,)) if trick == "pickle" else ("|u1", (10**11,))
    np.lib.format.write_array_header_1_0(
        content, {"descr": descr, "fortran_order": False, "shape": shape}
    )
    compression = zipfile.ZIP_DEFLATED if trick == "zip bomb" else zipfile.ZIP_STORED
    with zipfile.ZipFile(tmp_path / "model", "w", compression) as archive:
        padding = bytes(20_000_000 if trick == "zip bomb" else 8)
        archive.writestr("header.npy", content.getvalue() + padding)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="altered"):
            an.load(tmp_path / "model")
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_a_progress_function_may_save_but_not_teach(tmp_path):
    saved = []
    table = np.random.default_rng(0).normal(size=(1500, 500))

    def checkpoint(done, total):
        if done < total and not saved:
            model.save(tmp_path / "model")
            saved.append(done)
            with pytest.raises(RuntimeError, match="progress"):
                model.run([1.0], table[:1])

    while not saved:
        model = an.Combiner(an.rules.Ridge())
        model.run(table[:, 0], table, time=np.arange(len(table)), progress=checkpoint)
        table = table if saved else np.vstack([table, table])
    resumed = an.load(tmp_path / "model")
    assert resumed.run(table[:, 0], table, time=np.arange(len(table))).repeated == saved[0]
    assert state(resumed) == state(model)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_does_not_wait_for_ever_and_the_child_is_told(monkeypatch):
    monkeypatch.setattr(locks, "_PATIENCE", 0.01)
    model, inside, forked = small(), threading.Event(), threading.Event()

    def wait(done, total):
        inside.set()
        forked.wait(60)

    thread = threading.Thread(target=lambda: model.run([1], [[1, 2]], progress=wait))
    thread.start()
    inside.wait(60)
    if (child := os.fork()) == 0:
        signal.alarm(60)
        try:
            with pytest.raises(RuntimeError, match="forked"):
                model.predict([1, 2])
            os._exit(0)
        finally:
            os._exit(1)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
    assert model.n_rows == 3
