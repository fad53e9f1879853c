"""Results as pandas, polars and Arrow objects."""

from collections.abc import Hashable, Sequence
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray


def new_series(library: Any, values: Any, name: Hashable, index: Any) -> Any:
    """A series of the user's library."""
    if nw.Implementation.from_native_namespace(library).is_pandas_like():
        return library.Series(values, index=index, name=name, copy=False)
    if isinstance(values, np.ndarray) and values.dtype == object:
        values = values.tolist()
        if len({type(value) for value in values} - {type(None)}) > 1 and hasattr(library, "Object"):
            return library.Series(str(name), values, dtype=library.Object)
    return nw.new_series(str(name), values, backend=library).to_native()


def new_table(
    library: Any,
    values: NDArray[Any],
    names: Sequence[Hashable],
    index: Any,
    dates: tuple[Hashable, Any] | None,
) -> Any:
    """A frame of the user's library, led by a named column of dates if there is one."""
    if nw.Implementation.from_native_namespace(library).is_pandas_like():
        table = library.DataFrame(values, index=index, columns=list(names), copy=False)
        if dates is not None:
            table.insert(0, dates[0], library.array(dates[1]))
        return table
    titles, lead = list(map(str, names)), {} if dates is None else {str(dates[0]): dates[1]}
    if len({*lead, *titles}) < len(lead) + len(titles):  # such as 1 and "1"
        titles = list(map(repr, names))
    if library.__name__ == "polars" and not lead and len(values) == 1:  # a live step
        return library.DataFrame([dict(zip(titles, values[0].tolist(), strict=True))])
    columns = lead | dict(zip(titles, values.T, strict=True))
    return nw.from_dict(columns, backend=library).to_native()
