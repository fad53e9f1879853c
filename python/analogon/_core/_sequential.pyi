from typing import Any, ClassVar, type_check_only

from numpy.typing import NDArray

from .timeline import Timeline

@type_check_only
class Sequential:
    ALGORITHM: ClassVar[int]
    @property
    def rows(self) -> int: ...
    @property
    def first_row(self) -> int: ...
    @property
    def timeline(self) -> Timeline: ...
    def state(self) -> dict[str, NDArray[Any]]: ...
    def restore(self, arrays: dict[str, NDArray[Any]], /) -> None: ...
