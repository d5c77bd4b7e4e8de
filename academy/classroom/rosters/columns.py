"""Finding a roster's header, and guessing which columns hold the address, the name and the student's number."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from academy.classroom.rosters.headings import Meaning, is_about_someone_else, meaning_of
from academy.classroom.rosters.rows import Row, holds_address, rows_in

_MAX_COLUMNS = 100
_NAME = re.compile(r"[^\d@]*[^\W\d_][^\d@]*")
_STUDENT_NUMBER = re.compile(r"[A-Za-z]{0,3}-?\d{4,}[A-Za-z]?")


@dataclass(frozen=True)
class Columns:
    """Positions in a row, counted from 0. The parts of the name are joined in this order."""

    email: int | None = None
    name: int | None = None
    surname: int | None = None
    second_surname: int | None = None
    student_number: int | None = None


@dataclass(frozen=True)
class Sheet:
    """A roster's rows: any titles, a header if it has one, and the body."""

    titles: list[Row]
    header: Row | None
    body: list[Row]

    @cached_property
    def width(self) -> int:
        rows = [self.header, *self.body] if self.header else self.body
        return min(max((len(row.cells) for row in rows), default=0), _MAX_COLUMNS)

    @cached_property
    def sample(self) -> Row:
        """A row that is most likely a learner's."""
        with_address = (row for row in self.body if row.addresses)
        fullest = max(self.body, key=lambda row: sum(map(bool, row.cells)), default=Row(0, []))
        return next(with_address, fullest)

    def heading(self, column: int) -> str:
        return self.header.cell(column) if self.header else ""

    @cached_property
    def guess(self) -> Columns:
        email = self._email_column()
        if self.header is None:
            return self._guess_from_contents(email)
        surnames = [*self._headed("surname"), None, None]
        name = next(iter(self._headed("full name")), None)
        if name is not None:
            surnames = [None, None]
        else:
            name = next(iter(self._headed("given name") or ([] if any(surnames) else self._headed("person"))), None)
        # Beside a login, as in Canvas, a bare "ID" is the platform's own and not the school's.
        numbers = self._headed("student number") + ([] if self._headed("login") else self._headed("id"))
        number = next((column for column in numbers if any(row.cell(column) for row in self.body)), None)
        return Columns(email, None if name == email else name, surnames[0], surnames[1], number)

    def _headed(self, meaning: Meaning) -> list[int]:
        return [column for column in range(self.width) if meaning_of(self.heading(column)) == meaning]

    def _email_column(self) -> int | None:
        counts = Counter(column for row in self.body for column, cell in enumerate(row.cells) if holds_address(cell))
        emails, logins = self._headed("email"), self._headed("login")
        others = [column for column, _count in counts.most_common() if not is_about_someone_else(self.heading(column))]
        filled = [column for column in emails + logins if counts[column]]
        return next(iter(filled or emails or others or logins), None)

    def _guess_from_contents(self, email: int | None) -> Columns:
        learners = [row for row in self.body if row.addresses]
        values = {
            column: cells
            for column in range(self.width)
            if column != email and (cells := [row.cell(column) for row in learners if row.cell(column)])
        }
        names = [column for column, cells in values.items() if any(map(_NAME.fullmatch, (c[:200] for c in cells)))]
        numbers = [column for column, cells in values.items() if all(map(_STUDENT_NUMBER.fullmatch, cells))]
        name = next(iter(names), None)
        surname = name + 1 if name is not None and name + 1 in names else None
        return Columns(email, name, surname, None, next(iter(numbers), None))


def sheet_in(text: str) -> Sheet:
    rows = rows_in(text)
    first = next((index for index, row in enumerate(rows) if row.addresses), len(rows))
    if header := _header_in(rows, first):
        start = rows.index(header)
        return Sheet(rows[:start], header, [row for row in rows[start:] if row.cells != header.cells])
    if first < len(rows):
        email = next(column for column, cell in enumerate(rows[first].cells) if holds_address(cell))
        start = next(index for index, row in enumerate(rows) if _may_be_a_learner(row, email))
        return Sheet(rows[:start], None, rows[start:])
    return Sheet([], None, rows)


def _header_in(rows: list[Row], first_address: int) -> Row | None:
    # A title may hold an address, such as the teacher's, so a header is looked for a little past the first one.
    headers = [row for row in rows[: first_address + 5] if row.is_header]
    if headers:
        return max(headers, key=lambda row: sum(meaning_of(cell) is not None for cell in row.cells))
    # Just above the first learner, one known heading among others is enough.
    above = rows[first_address - 1] if 0 < first_address < len(rows) else None
    return above if above and sum(map(bool, above.cells)) > 1 and any(map(meaning_of, above.cells)) else None


def _may_be_a_learner(row: Row, email_column: int) -> bool:
    """Tell a learner whose address is wrong or missing from a title, or from a header in unknown words."""
    address = row.cell(email_column)
    return (
        "@" in "".join(row.cells)
        or bool(re.search(r"\w\.[a-z]", address))
        or (not address and sum(map(bool, row.cells)) > 1)
    )
