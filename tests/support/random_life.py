"""A seeded life of updates, runs, gaps, rejected input, copies and saves."""

import copy
import pickle

import numpy as np
import pytest

import analogon as an
from support.subject import assert_same, days, part, state


def check_random_life(subject, seed, path):
    """Every prediction along the way must equal that of one unbroken run."""
    random, n = np.random.default_rng(seed), subject.rows
    settings = {"max_history": subject.max_history} if seed % 2 and subject.max_history else {}
    arrays = subject.data(n, seed)
    times = np.sort(random.choice(days(n + n // 8), n, replace=False))
    unbroken = subject.make(**settings)
    expected = subject.outputs(unbroken, arrays, time=times)

    model, done = subject.make(**settings), 0
    while done < n:
        action = random.choice(
            ["step", "step", "run", "overlap", "reject", "copy", "pickle", "file"]
        )
        if action == "step":
            row = part(arrays, done)
            if random.random() < 0.5:
                assert_same(subject.predict(model, *row, time=times[done]), expected[done])
            subject.update(model, *row, time=times[done])
            done += 1
        elif action in ("run", "overlap"):
            start = max(done - random.integers(6), 0) if action == "overlap" else done
            end = min(done + random.integers(1, 9), n)
            rows = random.permutation(np.arange(start, end))
            found = subject.outputs(model, part(arrays, rows), time=times[rows])
            assert_same(found[done - start :].tolist(), expected[done:end].tolist())
            done = end
        elif action == "reject":
            before, rows = state(model), [done, min(done + 1, n - 1), done]
            with pytest.raises(ValueError, match="twice"):
                subject.run(model, *part(arrays, rows), time=times[rows])
            with pytest.raises(ValueError, match=r"\w"):
                subject.update(model, np.ones((2, 2)), *part(arrays[1:], done), time=times[done])
            assert state(model) == before
        elif action == "copy":
            original, model = model, copy.deepcopy(model)
            subject.update(original, *part(arrays, 0))
        elif action == "pickle":
            model = pickle.loads(pickle.dumps(model))
        else:
            model.save(path)
            model = an.load(path)
    assert_same(subject.future(model), subject.future(unbroken))
