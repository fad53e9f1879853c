"""analogon's models in river's vocabulary. They need the `river` extra."""

from analogon.adapters.river.classifier import Classifier
from analogon.adapters.river.forecaster import Forecaster
from analogon.adapters.river.regressor import Regressor

__all__ = ["Classifier", "Forecaster", "Regressor"]
