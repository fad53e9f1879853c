"""Prediction from precedent: online forecasts, labels and portfolios, and imprecise GPs."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from analogon._machine import instruction_set as instruction_set

__version__ = "0.1.0"

# Public names and their modules. Each is imported on first use, so that `import analogon` does not
# pay for scikit-learn or SciPy. A name that maps to itself is a submodule.
_HOMES: dict[str, str] = {
    "Backtest": "_portfolio.backtest",
    "Classifier": "_classifier.model",
    "Combiner": "_combiner.model",
    "Forecaster": "_forecaster.model",
    "GaussianProcess": "_gp.estimators",
    "ImpreciseGP": "_gp.estimators",
    "InputError": "_data.errors",
    "Panel": "_panel.model",
    "Portfolio": "_portfolio.model",
    "combine_panel": "_combiner.panel",
    "compare_curves": "_gp.compare",
    "compare_groups": "_gp.compare",
    "estimators": "estimators",
    "experts": "experts",
    "forecast_panel": "_panel.forecast",
    "kernels": "kernels",
    "load": "_sequential.loading",
    "log_optimal": "_portfolio.solver",
    "rules": "rules",
}

__all__ = ["instruction_set"]
__all__ += _HOMES

if TYPE_CHECKING:
    from analogon import estimators as estimators
    from analogon import experts as experts
    from analogon import kernels as kernels
    from analogon import rules as rules
    from analogon._classifier.model import Classifier as Classifier
    from analogon._combiner.model import Combiner as Combiner
    from analogon._combiner.panel import combine_panel as combine_panel
    from analogon._data.errors import InputError as InputError
    from analogon._forecaster.model import Forecaster as Forecaster
    from analogon._gp.compare import compare_curves as compare_curves
    from analogon._gp.compare import compare_groups as compare_groups
    from analogon._gp.estimators import GaussianProcess as GaussianProcess
    from analogon._gp.estimators import ImpreciseGP as ImpreciseGP
    from analogon._panel.forecast import forecast_panel as forecast_panel
    from analogon._panel.model import Panel as Panel
    from analogon._portfolio.backtest import Backtest as Backtest
    from analogon._portfolio.model import Portfolio as Portfolio
    from analogon._portfolio.solver import log_optimal as log_optimal
    from analogon._sequential.loading import load as load
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'analogon' has no attribute {name!r}")
        module = _import_module(f"analogon.{_HOMES[name]}")
        globals()[name] = module if _HOMES[name] == name else getattr(module, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
