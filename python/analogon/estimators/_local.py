"""The neighbours, kernel and partition estimators: m(x) = sum_i W_i(x) y_i."""

from numbers import Real

from analogon._core import local
from analogon._data.errors import InputError
from analogon.estimators._averaging import Averaging, AveragingClassifier, AveragingRegressor
from analogon.estimators._base import check_choice, check_count

KERNELS = ("gaussian", "epanechnikov", "box")


def _check_bandwidth(bandwidth: object) -> float | None:
    if bandwidth is None:
        return None
    number = isinstance(bandwidth, Real) and not isinstance(bandwidth, bool)
    if not (number and 1 / local.LARGEST <= bandwidth <= local.LARGEST):  # type: ignore[operator]
        raise InputError(
            "bandwidth",
            f"is {bandwidth!r}; give a number from {1 / local.LARGEST:g} to "
            f"{local.LARGEST:g}, or None to have it chosen",
        )
    return float(bandwidth)  # type: ignore[arg-type]


class _Neighbors(Averaging):
    def __init__(self, n_neighbors: int | None = None, *, n_jobs: int | None = None) -> None:
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs

    def _rule(self) -> tuple[str, float | None]:
        return "neighbors", check_count("n_neighbors", self.n_neighbors, 1, local.MOST_ROWS)

    @property
    def n_neighbors_(self) -> int:
        """The k in use: as given or chosen, but at most the number of rows."""
        core = self._learnt().core
        return min(int(core.size), core.rows)


class _Bandwidth(Averaging):
    @property
    def bandwidth_(self) -> float:
        """The h in use. One that was chosen applies after `bend_` and `scale_`."""
        return self._learnt().core.size


class _Kernel(_Bandwidth):
    def __init__(
        self, bandwidth: float | None = None, *, kernel: str = "gaussian", n_jobs: int | None = None
    ) -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel
        self.n_jobs = n_jobs

    def _rule(self) -> tuple[str, float | None]:
        return check_choice("kernel", self.kernel, KERNELS), _check_bandwidth(self.bandwidth)


class _Partition(_Bandwidth):
    def __init__(self, bandwidth: float | None = None, *, n_jobs: int | None = None) -> None:
        self.bandwidth = bandwidth
        self.n_jobs = n_jobs

    def _rule(self) -> tuple[str, float | None]:
        return "partition", _check_bandwidth(self.bandwidth)


class NeighborsRegressor(AveragingRegressor, _Neighbors):
    """The mean target of the k nearest rows. Rows tied for the last places share them equally.

    Args:
        n_neighbors: k, with Euclidean distances on the columns as they are. None scales the
            columns and chooses k by leave-one-out validation; see `n_neighbors_` and `scale_`.
        n_jobs: Threads. None follows CPU affinity and OMP_NUM_THREADS.
    """


class NeighborsClassifier(AveragingClassifier, _Neighbors):
    """The commonest label of the k nearest rows. Rows tied for the last places share them equally.

    Args:
        n_neighbors: k, with Euclidean distances on the columns as they are. None scales the
            columns and chooses k by leave-one-out validation; see `n_neighbors_` and `scale_`.
        n_jobs: Threads. None follows CPU affinity and OMP_NUM_THREADS.
    """


class KernelRegressor(AveragingRegressor, _Kernel):
    """The Nadaraya-Watson estimate: the mean target, with weights K(|x - x_i| / h).

    A query with no row in reach gets the mean of its nearest rows.

    Args:
        bandwidth: h, with Euclidean distances on the columns as they are. None scales the columns
            and chooses h by leave-one-out validation; see `bandwidth_` and `scale_`.
        kernel: "gaussian", exp(-u^2 / 2); "epanechnikov", max(1 - u^2, 0); or "box", u <= 1.
        n_jobs: Threads. None follows CPU affinity and OMP_NUM_THREADS.
    """


class KernelClassifier(AveragingClassifier, _Kernel):
    """The label with the largest total of weights K(|x - x_i| / h).

    A query with no row in reach gets the vote of its nearest rows.

    Args:
        bandwidth: h, with Euclidean distances on the columns as they are. None scales the columns
            and chooses h by leave-one-out validation; see `bandwidth_` and `scale_`.
        kernel: "gaussian", exp(-u^2 / 2); "epanechnikov", max(1 - u^2, 0); or "box", u <= 1.
        n_jobs: Threads. None follows CPU affinity and OMP_NUM_THREADS.
    """


class PartitionRegressor(AveragingRegressor, _Partition):
    """The mean target in the query's cube. An empty cube gets the nearest cubes that have rows.

    Args:
        bandwidth: The side h; x lies in cube floor(x / h). None scales the columns, centres a cube
            on their medians and chooses h by leave-one-out validation; see `bandwidth_`.
        n_jobs: Threads. None follows CPU affinity and OMP_NUM_THREADS.
    """


class PartitionClassifier(AveragingClassifier, _Partition):
    """The commonest label in the query's cube. An empty cube gets the nearest cubes that have rows.

    Args:
        bandwidth: The side h; x lies in cube floor(x / h). None scales the columns, centres a cube
            on their medians and chooses h by leave-one-out validation; see `bandwidth_`.
        n_jobs: Threads. None follows CPU affinity and OMP_NUM_THREADS.
    """
