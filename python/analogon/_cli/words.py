"""Users' names, compared and shown."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from functools import lru_cache


@lru_cache(maxsize=2**16, typed=True)
def key(name: Hashable) -> str:
    """What is left of a name without its letter case, and with any run of spaces, _ or - as one."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", str(name)).casefold()).strip()


def listed(names: Sequence[object], most: int = 8) -> str:
    """The first few, quoted."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"{name!r:.60}" for name in names[:most]) + more


def counted(count: int, noun: str) -> str:
    """As in "1 row" and "2,000 rows"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """With escapes in place of the control characters, which a terminal would obey."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def option_for(argument: str) -> str:
    """--max-move for max_move."""
    return "--" + argument.replace("_", "-")
