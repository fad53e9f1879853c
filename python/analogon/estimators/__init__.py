"""Universally consistent scikit-learn estimators for independent observations."""

from analogon.estimators._local import (
    KernelClassifier,
    KernelRegressor,
    NeighborsClassifier,
    NeighborsRegressor,
    PartitionClassifier,
    PartitionRegressor,
)
from analogon.estimators._sieves import SieveClassifier, SieveRegressor

__all__ = [
    "KernelClassifier",
    "KernelRegressor",
    "NeighborsClassifier",
    "NeighborsRegressor",
    "PartitionClassifier",
    "PartitionRegressor",
    "SieveClassifier",
    "SieveRegressor",
]

# Pickles name a class by its module, and only this one is promised to stay.
for _name in __all__:
    globals()[_name].__module__ = __name__
