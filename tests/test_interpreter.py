"""Models in a process of their own, which runs out of memory or ends while they compute."""

import subprocess
import sys

import pytest

MODELS = """
import numpy as np, analogon as an
random = np.random.default_rng(0)
X = random.normal(size=(100_000, 20))
y = X[:, 0] + random.normal(size=len(X))
growth = np.exp(X / 100)
RUNS = {
    (lambda: an.Forecaster("partition")): lambda m, at: m.run(y[at], X[at, :4]).predictions,
    an.Classifier: lambda m, at: m.run(y[at] > 0, X[at, :4]).predictions,
    (lambda: an.Portfolio(n_jobs=2)): lambda m, at: m.run(relatives=growth[at]).weights,
}
"""

SHORT_OF_MEMORY = """
import re, resource
def cap(room):
    size = 1024 * int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1])
    resource.setrlimit(resource.RLIMIT_AS, (size + room, -1))
def lift():
    resource.setrlimit(resource.RLIMIT_AS, (-1, -1))

live, row = an.Classifier(), random.normal(size=200)
live.update("label", row)
cap(2**20)
try:
    while True:
        live.update("label", row)
except MemoryError:
    lift()

in_core = 0
for make, run in RUNS.items():
    model, twin = make(), make()
    run(model, slice(200)), run(twin, slice(200))
    cap(2**23)
    try:
        run(model, slice(200, 30_000))
        continue
    except MemoryError as error:
        in_core += "bad_alloc" in str(error)
    finally:
        lift()
    assert model.n_rows == 200
    np.testing.assert_array_equal(run(model, slice(200, 300)), run(twin, slice(200, 300)))
assert in_core
live.predict(row)
"""

DAEMONS = """
import threading, time
def repeat(call):
    while True:
        call()

calls = [lambda make=make, run=run: run(make(), slice(None)) for make, run in RUNS.items()]
calls += [
    lambda: an.Combiner().run(y[:2000], X[:2000]),
    lambda: an.Forecaster().fit(y, progress=lambda done, total: time.sleep(0.1)),
    lambda model=an.GaussianProcess(n_jobs=2): model.fit(X[:3000, :3], y[:3000]),
]
for call in calls:
    threading.Thread(target=repeat, args=(call,), daemon=True).start()
time.sleep(0.5)
raise SystemExit(7)
"""


def python(script):
    command = [sys.executable, "-c", MODELS + script]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_no_model_goes_on_from_half_a_row():
    assert "RuntimeError: memory ran out while this model" in python(SHORT_OF_MEMORY).stderr


def test_python_exits_cleanly_while_daemon_threads_compute():
    done = python(DAEMONS)
    assert (done.returncode, done.stderr) == (7, "")
