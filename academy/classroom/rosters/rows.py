"""A roster's text cut into rows of cells, whether it is a table or a list of addresses copied from a mail."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from academy.classroom.rosters.headings import meaning_of

_MAX_EMAIL = 254
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
_NAMED_ADDRESS = re.compile(r"([^<>@]*)<([^<>]+)>")
# Any word with an @ in it, so that a mistyped address is reported instead of being taken for part of a name.
_ADDRESS_IN_TEXT = re.compile(r"""(?<![^\s<>,;:"()\[\]])([^\s<>,;:"()\[\]@]*+@[^\s<>,;:"()\[\]]*+)""")
_MAIL_FIELD = re.compile(r"^ *(?:to|b?cc|cco|para) *:", re.IGNORECASE | re.MULTILINE)
_BULLET = re.compile(r"^ *(?:\d+[.)]|[-*•]) +")


class Row(NamedTuple):
    # Where it starts in the text, counted from 1.
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def addresses(self) -> int:
        return sum(map(holds_address, self.cells))

    @property
    def is_header(self) -> bool:
        meanings = [meaning for cell in self.cells if (meaning := meaning_of(cell))]
        return ("email" in meanings or len(meanings) > 1) and not self.addresses


def rows_in(text: str) -> list[Row]:
    """Each row that holds something. A list of addresses becomes rows of a name and an address."""
    text = unicodedata.normalize("NFC", re.sub(r"\r*\n|\r", "\n", text).translate(_INVISIBLE))
    # Each delimiter is tried, since a title or a name with a comma misleads any guess from counting them.
    table = max((list(_table_rows(text, delimiter)) for delimiter in "\t;,|"), key=_plausibility)
    if any(row.is_header for row in table) or "@" not in text:
        return table
    lines = text.split("\n")
    if _is_recipient_list(lines, table):
        return list(_recipients(lines))
    if model := next((row for row in table if row.addresses and sum(map(bool, row.cells)) > 1), None):
        return [_laid_out_like(model, row) for row in table]
    return [_typed_row(number, line) for number, line in enumerate(lines, 1) if _name_in(line)]


def split_address(cell: str) -> tuple[str, str]:
    """The name and the address in `Ana <ana@example.org>`, or in a bare address."""
    named = _NAMED_ADDRESS.fullmatch(cell)
    name, address = named.groups() if named else ("", cell)
    return name.strip(' "'), address.strip().lower().removeprefix("mailto:")


def holds_address(cell: str) -> bool:
    return "@" in cell and is_email(split_address(cell)[1])


def is_email(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= _MAX_EMAIL


def _table_rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:  # A cell of enormous length.
            cells = ["…"]
        if any(cell.strip(",;|\t ") for cell in cells) and not re.fullmatch("sep=.?", cells[0], re.IGNORECASE):
            yield Row(line, cells)


def _plausibility(rows: list[Row]) -> int:
    # Only the first rows can be a header.
    return sum(row.addresses for row in rows) + sum(bool(meaning_of(cell)) for row in rows[:50] for cell in row.cells)


def _is_recipient_list(lines: list[str], table: list[Row]) -> bool:
    """Tell a mail's To line, which may be wrapped, from a table that has two columns of addresses."""
    if any(_MAIL_FIELD.match(line) or (line.count("<") > 1 and line.count("@") > 1) for line in lines):
        return True
    filled = [line.strip() for line in lines if line.strip()]
    return (
        any(line.count("@") > 1 for line in filled)
        and all("@" in cell for row in table for cell in row.cells if cell)
        and all(line.endswith((",", ";")) for line in filled[:-1])
    )


def _recipients(lines: list[str]) -> Iterator[Row]:
    """Commas do not end a name, since Outlook writes `Uno, Alumna <a1@example.org>; …` with no quotes."""
    # A name may wrap from one line of addresses to the next, but a line with none, such as a title, stands alone.
    text = "\n".join(line if "@" in line else f";{line};" for line in lines)
    parts = _ADDRESS_IN_TEXT.split(_MAIL_FIELD.sub(";", text))
    line, previous = 1, ""
    for gap, word in zip(parts[::2], [*parts[1::2], ""], strict=True):
        *unaddressed, last = gap.split(";")
        for piece in unaddressed:
            line += piece.count("\n")
            if name := _name_in(piece):
                yield Row(line, [name, ""])
        line += last.count("\n")
        name, address = _name_in(last), _address_in(word)
        # Someone with no name is written `"a@example.org" <a@example.org>`.
        if name or (address and address.lower() != previous):
            yield Row(line, [name, address])
        previous = address.lower()


def _laid_out_like(model: Row, row: Row) -> Row:
    """Split a line that was typed with no comma, among lines such as `Alumna Uno, a1@example.org`."""
    if len(model.cells) != 2 or len(row.cells) != 1 or row.cells[0].count("@") != 1 or "\n" in row.cells[0]:
        return row
    cells = _typed_row(row.line, row.cells[0]).cells
    return Row(row.line, cells[::-1] if holds_address(model.cells[0]) else cells)


def _typed_row(number: int, line: str) -> Row:
    """A line such as `Alumna Uno a1@example.org`, with the name on either side."""
    parts = _ADDRESS_IN_TEXT.split(_BULLET.sub("", line))
    if len(parts) == 1:
        return Row(number, ["", line.strip()])
    name = " ".join(filter(None, map(_name_in, parts[::2])))
    return Row(number, [name, *dict.fromkeys(map(_address_in, parts[1::2]))])


def _name_in(text: str) -> str:
    """Without the punctuation that stands between a name and an address."""
    name = " ".join(text.replace("mailto:", "").split()).lstrip(" ,;:|\"'<>)]-–").rstrip(" ,;:|\"'<>([-–")
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name


def _address_in(word: str) -> str:
    return word.strip("'").rstrip(".")
