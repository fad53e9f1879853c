"""The options that say how a file is written."""

from dataclasses import dataclass
from typing import Annotated, Literal

from typer import Option

_PANEL = "Reading the file (rarely needed)"


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """What the user says of a file. Anything left as None is worked out from the file."""

    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet of a workbook.", rich_help_panel=_PANEL)
    ] = None
    header: Annotated[
        int | None,
        Option(min=0, metavar="ROW", help="The row of names; 0 if none.", rich_help_panel=_PANEL),
    ] = None
    separator: Annotated[
        str | None,
        Option(metavar="CHARACTER", help="Or the word tab or space.", rich_help_panel=_PANEL),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None, Option(help="The decimal mark.", rich_help_panel=_PANEL)
    ] = None
    missing: Annotated[
        list[str] | None,
        Option(
            metavar="TEXT", help="Another mark of a missing value: -999.", rich_help_panel=_PANEL
        ),
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        Option(help="The order of day, month and year.", rich_help_panel=_PANEL),
    ] = None
    time_zone: Annotated[
        str | None,
        Option(metavar="NAME", help="Of local times: Europe/Paris.", rich_help_panel=_PANEL),
    ] = None
    encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="If not UTF-8, UTF-16 or cp1252.", rich_help_panel=_PANEL),
    ] = None
