"""What format 3 adds to a Combiner and a Classifier."""

from analogon._data import storage

FROM_FORMAT_2: dict[str, storage.Migration] = {}
