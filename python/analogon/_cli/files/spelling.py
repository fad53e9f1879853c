"""The options that say how a file is written."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from typer import Option

_option = partial(Option, rich_help_panel="Reading the file (rarely needed)")


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """What the user says of a file. Anything left as None is worked out from the file."""

    sheet: Annotated[str | None, _option(metavar="NAME", help="The sheet of a workbook.")] = None
    header: Annotated[
        int | None, _option(min=0, metavar="ROW", help="The row of names; 0 if none.")
    ] = None
    separator: Annotated[str | None, _option(metavar="CHARACTER", help="Or tab or space.")] = None
    decimal: Annotated[Literal["point", "comma"] | None, _option(help="The decimal mark.")] = None
    missing: Annotated[
        list[str] | None, _option(metavar="TEXT", help="Another mark of a missing value: -999.")
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, _option(help="The order of day, month and year.")
    ] = None
    time_zone: Annotated[str | None, _option(metavar="NAME", help="Such as Europe/Paris.")] = None
    encoding: Annotated[str | None, _option(metavar="NAME", help="Such as cp1251.")] = None
