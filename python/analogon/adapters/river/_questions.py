"""Pairs each label with the row that was asked about, since river names no rows.

While each label is for the latest question, predicting changes no model. Once one comes for an
earlier question, labels are late: from then on each question is a row of the stream.
"""

from collections import OrderedDict
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from analogon._classifier.text import Tokens

_MOST_WAITING = 20_000
_LIKE_QUESTIONS = 4  # so many in a row with equal features are as many rows, and no repeats
# A changed row is known by its squared distance, as a share of that to the farthest question.
_CLOSE_TO_EXPECTED = 0.05
_CLOSE_TO_ANY = 0.001
_SEARCHED = 256  # questions at each end


class Question:
    """A row that awaits its label, and what the model noted of it."""

    __slots__ = ("answer", "number", "place", "row")

    def __init__(self, row: Tokens, number: int) -> None:
        self.row, self.number = row.copy(), number
        self.answer: Any = None
        self.place: int | None = None  # among the model's rows


class Questions:
    """The rows that await their labels, the oldest first."""

    def __init__(self) -> None:
        self.late = False
        self._latest: Question | None = None  # kept apart, so that a prompt label needs no search
        self._earlier: OrderedDict[int, Question] = OrderedDict()  # by number
        self._alike: dict[frozenset[Any], dict[int, None]] = {}  # their numbers, by features
        self._asked = 0
        self._fresh = 0  # questions since the last label
        self._answered = -1  # the newest that has its label
        self._source: Any = None  # the object that the latest came in, and the method
        self._method = ""
        self._drifting = False  # whether features may have changed since they were asked about

    def __iter__(self) -> Iterator[Question]:
        return chain(self._earlier.values(), [self._latest] if self._latest else ())

    def unanswered_run(self, most: int) -> list[Question]:
        """Up to `most` of the last questions, of those after the newest that has its label."""
        newest = chain([self._latest] if self._latest else (), reversed(self._earlier.values()))
        return [q for q in islice(newest, most) if q.number > self._answered][::-1]

    def ask(self, x: Any, row: Tokens, method: str) -> Question:
        """A new question, or the latest if this repeats it."""
        latest = self._latest
        if latest is not None:
            again = x is self._source or method != self._method
            if again and self._fresh and latest.row == row:
                return latest
            self._earlier[latest.number] = latest
            self._alike.setdefault(frozenset(latest.row.items()), {})[latest.number] = None
            if len(self._earlier) > _MOST_WAITING:
                self.withdraw(next(iter(self)))
        self._latest = Question(row, self._asked)
        self._source, self._method = x, method
        self._asked += 1
        self._fresh += 1
        return self._latest

    def is_prompt(self, row: Tokens) -> bool:
        """Whether no other row awaits its label. If so, `close_prompt` will do for `close`."""
        latest = self._latest
        return not (self.late or self._earlier) and (latest is None or latest.row == row)

    def close_prompt(self) -> None:
        """Notes a label that came right after its question."""
        self._latest, self._answered, self._fresh = None, self._asked - 1, 0

    def find(self, row: Tokens) -> Question | None:
        """The question that a label with these features answers."""
        latest = self._latest
        if not self._earlier:
            return latest if latest is None or self._drifting or latest.row == row else None
        alike = self._alike.get(frozenset(row.items()), {})
        if latest is not None and latest.row == row:
            repeats = not self.late and min(self._fresh, len(alike) + 1) < _LIKE_QUESTIONS
            if repeats or not alike:
                return latest
        return self._earlier[next(iter(alike))] if alike else self._near(row)

    def _near(self, row: Tokens) -> Question | None:
        """A scaler in a pipeline changes a row a little between its question and its label."""
        if not (self._drifting if self.late else self._fresh):
            return None
        newest = [*islice(reversed(self._earlier.values()), _SEARCHED)]
        expected = self._earlier.get(self._answered + 1) if self.late else self._latest
        others = [*islice(self, _SEARCHED), *newest, *filter(None, [self._latest])]
        farthest = max(_distance(row, question.row) for question in others[-_LIKE_QUESTIONS:])
        if expected and _distance(row, expected.row) < _CLOSE_TO_EXPECTED * farthest:
            return expected
        nearest = min(dict.fromkeys(others), key=lambda question: _distance(row, question.row))
        return nearest if _distance(row, nearest.row) < _CLOSE_TO_ANY * farthest else None

    def is_early(self, question: Question | None) -> bool:
        """Whether its label would be a late one."""
        return question is not None and question is not self._latest

    def close(self, question: Question | None, row: Tokens) -> None:
        """Notes a label that has been learnt, and the question that it answered."""
        if question is None:
            if self._drifting and self._answered + 1 in self._earlier:
                self._answered += 1  # it was probably that row, too changed to be known
            elif not self._earlier and not self.late:
                self._latest = None
        elif question is self._latest:
            self.late = self.late and (bool(self._earlier) or self._fresh != 1)
            self._drifting = self._drifting and self.late
            self._latest, self._answered = None, question.number
        else:
            self.late, self._answered = True, max(self._answered, question.number)
            self._drifting = question.row != row or bool(self._latest and self._latest.row == row)
            self.withdraw(question)
        self._fresh = 0

    def withdraw(self, question: Question) -> None:
        """Forgets a question."""
        if question is self._latest:
            self._latest = None
            return
        del self._earlier[question.number]
        alike = self._alike[key := frozenset(question.row.items())]
        del alike[question.number]
        if not alike:
            del self._alike[key]


def _distance(first: Tokens, second: Tokens) -> float:
    gaps = (first.get(name, 0.0) - second.get(name, 0.0) for name in first.keys() | second.keys())
    return sum(gap * gap for gap in gaps if gap == gap)
