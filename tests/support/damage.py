"""Seeded damage to saved models: any bytes must give a model or a ValueError."""

import contextlib
import json
import warnings

import numpy as np
import pytest

import analogon as an
from analogon._data import storage
from support.subject import days, part

INTEGERS = [0, 1, -1, 2, 63, 1000, 2**31, 2**53, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -1.0, 0.5, 1e-320, 1e300, -1e308, np.inf, -np.inf, np.nan]
JUNK = [None, True, -1, 0, 3, 10**12, 10**30, 0.5, 1e308, "", "text", [], [1, 1], [[]], {}]


def rewrite(path, header, arrays):
    """Saves any content with a correct digest."""
    with path.open("w+b") as file:
        storage._write_archive(file, header, arrays)


def without_cache(arrays):
    return {name: array for name, array in arrays.items() if not name.startswith("cache.")}


def relearnt(model):
    """The model as a release with another algorithm would load it."""
    header, arrays = model._snapshot()
    return model._restored(header | {"algorithm": header["algorithm"] + 1}, arrays)


def check_damaged_bytes(model, path):
    model.save(path)
    whole, (header, arrays) = path.read_bytes(), storage.read(path)
    random, size = np.random.default_rng(0), len(whole)
    for length in [
        0,
        3,
        40,
        *range(size - 110, size, 9),
        size - 1,
        *random.integers(size, size=10),
    ]:
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match="cut short"):
            an.load(path)
    for place in [*range(0, 60, 7), *range(size - 110, size, 5), *random.integers(size, size=25)]:
        flipped = bytearray(whole)
        flipped[place] ^= 1 << random.integers(8)
        path.write_bytes(flipped)
        with pytest.raises(ValueError, match="altered"):
            an.load(path)
    rewrite(path, {**header, "format": storage.FORMAT + 1}, arrays)
    with pytest.raises(ValueError, match="newer format"):
        an.load(path)


def _alter_array(arrays, random):
    name = random.choice(sorted(arrays))
    array, way = arrays[name].copy(), random.integers(8)
    if way == 0:
        return {other: a for other, a in arrays.items() if other != name}
    if way == 1:
        array = np.resize(array, random.choice([0, 1, len(array) // 2, len(array) + 1]))
    elif way == 2:
        array = array.view(np.int64 if array.dtype.kind == "f" else np.float64)
    elif len(array):
        where = slice(None) if way == 3 else random.integers(len(array))
        array[where] = random.choice(FLOATS if array.dtype.kind == "f" else INTEGERS)
    return {**arrays, name: array}


def _alter_header(header, random):
    node = altered = json.loads(json.dumps(header))
    while True:
        keys = list(node) if isinstance(node, dict) else range(len(node))
        key = keys[random.integers(len(keys))]
        if not (isinstance(node[key], dict | list) and node[key] and random.random() < 0.85):
            node[key] = JUNK[random.integers(len(JUNK))]
            return altered
        node = node[key]


def alterations(header, arrays, random, trials):
    """Headers and entries, with one thing changed in each pair."""
    for trial in range(trials):
        if trial % 3:
            yield header, _alter_array(arrays, random)
        else:
            yield _alter_header(header, random), arrays


def check_altered_entries(subject, path, trials=120, seed=0, cache=True):
    """The digest is recomputed, so only the model's own checks stand in the way."""
    subject.trained(dated=True).save(path)
    header, arrays = storage.read(path)
    arrays = arrays if cache else without_cache(arrays)
    later = part(subject.data(subject.rows + 6, 0), slice(subject.rows - 2, None))
    random, refusals = np.random.default_rng(seed), 0
    for altered in alterations(header, arrays, random, trials):
        rewrite(path, *altered)
        try:
            model = an.load(path)
        except ValueError:
            refusals += 1
            continue
        with warnings.catch_warnings(action="ignore"):
            for time in (days(subject.rows + 6)[-8:], None):
                with contextlib.suppress(ValueError):
                    subject.run(model, *later, time=time)
            model.save(path)
    assert refusals > trials // 4
