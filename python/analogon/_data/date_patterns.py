"""What text looks like a date, for frames and for files. Reading it is stricter.

Python's `re` and polars both take these patterns. Each matches a whole text, in any letter case.
"""

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
MONTH_ENDINGS = "uary|ruary|ch|il|ust|tember|ober|ember|e|y|t"
WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+"
RECENT_YEAR = "(?:19|20)[0-9]{2}"
GAP = "[-/., 年月]"
TIME_OF_DAY = "[t ,]+[0-9]{1,2}:.*"
END_OF_RANGE = "(?: +(?:-|\u2013|to) +[0-9a-z].{4,}|/[0-9]{4}-[0-9]{2}-.*)"

_YEAR, _NUMBER = "[0-9]{4}", "[0-9]{1,2}"
_DAY = f"{_NUMBER}(?:st|nd|rd|th)?"
_MONTH = f"(?:{MONTHS})(?:{MONTH_ENDINGS})?"
_ANY_YEAR = f"(?:{_YEAR}|{_NUMBER})"
_PERIOD, _MARKS = f"(?:q[1-4]|[1-4]q|[hs][12]|(?:m|w|wk|week ?){_NUMBER})", "[-/., _:']*"

_IN_DIGITS = (
    f"{_YEAR}-(?:0[1-9]|1[0-2])",  # 2024-03
    f"{_YEAR}(?:[-/.]{_NUMBER}){{2}}(?:[ t].*)?",  # 2024-03-31 14:30
    f"(?:(?:{_NUMBER}[-/.]){{2}}{_YEAR}|(?:{_NUMBER}/){{2}}[0-9]{{2}})(?:[ t].*)?",  # 31/03/24
)
_READABLE = (
    f"{_YEAR}{GAP}+{_DAY}(?:{GAP}+{_DAY})?",  # 2024/3
    f"{_YEAR}{GAP}*{_MONTH}(?:{GAP}*{_DAY})?",  # 2024 Mar 31
    f"{_YEAR}{GAP}*(?:q{GAP}*[1-4]|[mw]{GAP}*{_NUMBER}|j{GAP}*[0-9]+)",  # 2024Q1, 2024-W13
    f"{_DAY}{GAP}+(?:{_YEAR}|{_DAY}{GAP}+{_ANY_YEAR})",  # 3/2024, 31-03-24
    f"(?:{_DAY}{GAP}*{_MONTH}{GAP}*|{_MONTH}{GAP}*(?:{_DAY}{GAP}+)?){_ANY_YEAR}",  # 31 Mar 24
    f"q{GAP}*[1-4]{GAP}+{_ANY_YEAR}",  # Q1 2024
    "[0-9]{6}(?:[0-9]{2})?",  # 20240331
)
_LABELS = (
    f"(?:fy ?)?{RECENT_YEAR}(?:{_MARKS}(?:{_PERIOD}|{_MONTH}|{_NUMBER})(?:{_MARKS}{_NUMBER})?)?"
    "(?:[ t][0-9][0-9:]*)?",  # FY2024, 2024 H1
    f"(?:fy|{_PERIOD}|(?:{_NUMBER}{_MARKS})?{_MONTH}(?:{_MARKS}{_NUMBER})?){_MARKS}(?:fy ?)?"
    "(?:19|20)?[0-9]{2}(?: [0-9][0-9:]*)?",  # 1Q24, Mar '24
    f"{_NUMBER}[-/.]{RECENT_YEAR}",
    f"{_NUMBER}:[0-9]{{2}}(?::[0-9]{{2}})?",  # 14:30
)


def _whole(forms: tuple[str, ...], before: str = "", after: str = "") -> str:
    return f"(?i)^{before}(?:{'|'.join(forms)}){after}$"


# A frame's column is its time only if it is in digits. One such as "Mar 24" may be a category.
DATE_IN_DIGITS = _whole(_IN_DIGITS)
# A cell of a file, in any spelling that the command line reads.
DATE = _whole(_READABLE, f"(?:{WEEKDAY})?{GAP}*", f"{GAP}*日?(?:{TIME_OF_DAY})?{END_OF_RANGE}?")
# The label of a row that names a time, whether or not it can be read.
TIME_LABEL = _whole(_IN_DIGITS + _LABELS)
