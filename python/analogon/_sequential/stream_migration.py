"""What format 3 adds to a Combiner and a Classifier: late outcomes, parts and text."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analogon._data import storage


def _combiner(header: Mapping[str, Any], arrays: storage.Arrays) -> storage.Content:
    if header["columns"] is not None:
        held = {"record.held.rows": np.empty(0, np.int64), "record.held.records": np.empty(0)}
        arrays = {**arrays, **held}
    return {**header, "settings": {**header["settings"], "classes": 0}}, arrays


def _classifier(header: Mapping[str, Any], arrays: storage.Arrays) -> storage.Content:
    if header["columns"] is not None:
        names = ("rows", "labels", "dues")
        arrays = {**arrays, **{f"record.late.{name}": np.empty(0, np.int64) for name in names}}
    return {**header, "facts": {**header["facts"], "text": [], "categorical": []}}, arrays


FROM_FORMAT_2: dict[str, storage.Migration] = {"Combiner": _combiner, "Classifier": _classifier}
