"""Reads a list of learners, however a person or a spreadsheet laid it out. It touches no database."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from academy.accounts.cohorts import Entry
from academy.accounts.spreadsheets import tidy

MAX_LEARNERS = 2000
_MAX_NAME, _MAX_EMAIL = 150, 254

# Headings are compared in lower case, without accents, spaces or punctuation.
_OWNER = r"(?:del?)?(?:la)?(?:student|learner|user|alumn[oa]+|estudiante|participante)?s?"
_EMAIL_HEADING = re.compile(
    rf"{_OWNER}(?:school|work|primary|direccion(?:de)?)?(?:e?mails?|correos?e?)"
    rf"(?:address(?:es)?|electronicos?|institucional)?{_OWNER}"
)
_NAME_HEADINGS = {
    "full": re.compile(
        rf"{_OWNER}(?:(?:full|display)name|nombrecompleto|nombres?y?apellidos?|apellidos?y?nombres?){_OWNER}"
    ),
    "given": re.compile(rf"(?:student|learner)?(?:(?:first|given|fore)?names?|nombres?(?:depila)?){_OWNER}"),
    "family": re.compile(
        rf"(?:student|learner)?(?:(?:last|family|sur)names?|(?:primer|segundo)?apellidos?(?:[pm]aterno|[12])?){_OWNER}"
    ),
    "person": re.compile(r"(?:student|learner|participant|alumn[oa]+|estudiante|participante)s?"),
}
_NAMED_ADDRESS = re.compile(r"([^<>@]*)<([^<>]+)>")

_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Remark:
    # 0 for the roster as a whole.
    line: int
    message: str


@dataclass
class Roster:
    entries: list[Entry] = field(default_factory=list)
    # Any one of these stops the import.
    errors: list[Remark] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)


@dataclass(frozen=True)
class _Layout:
    email: int
    name: list[int]
    # The header, or an empty list.
    header: list[str]
    first_line: int


class _BadRowError(Exception):
    pass


def parse_roster(text: str) -> Roster:
    roster = Roster()
    text = tidy(text)
    # Each delimiter is tried, since a title or a name with a comma misleads any guess from counting them.
    readings = [list(_rows(text, delimiter)) for delimiter in "\t;,|"]
    rows = max(readings, key=_plausibility)
    layout = _layout_of(rows)
    if layout is None:
        roster.errors.append(Remark(0, _("No email addresses were found. Put one learner on each row.")))
        return roster

    seen: dict[str, Entry] = {}
    for line, cells in rows:
        if cells == layout.header or re.fullmatch("sep=.?", cells[0], re.IGNORECASE):
            continue
        if line < layout.first_line:
            roster.skipped.append(Remark(line, _("“%(text)s” was taken for a heading.") % {"text": _excerpt(cells)}))
            continue
        try:
            entry = _entry(line, cells, layout)
        except _BadRowError as error:
            roster.errors.append(Remark(line, str(error)))
            continue
        if (first := seen.setdefault(entry.email, entry)) is not entry:
            message = _("%(email)s is already on line %(line)s.") % {"email": entry.email, "line": first.line}
            roster.skipped.append(Remark(line, message))

    roster.entries = list(seen.values())
    if len(seen) > MAX_LEARNERS:
        message = _("A roster holds at most %(most)s learners. Split this one.") % {"most": MAX_LEARNERS}
        roster.errors.append(Remark(0, message))
    elif not seen and not roster.errors:
        roster.errors.append(Remark(0, _("There is a header, but no learners below it.")))
    return roster


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    """Each row that holds something, with the line that it starts on."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:  # A cell of enormous length.
            cells = ["…"]
        if any(cell.strip(",;|\t ") for cell in cells):
            yield line, cells


def _plausibility(rows: list[_Row]) -> int:
    return sum(_is_email(_split_address(cell)[1]) or _is_email_heading(cell) for _line, row in rows for cell in row)


def _layout_of(rows: list[_Row]) -> _Layout | None:
    first_address = next((index for index, row in enumerate(rows) if _address_column(row[1]) is not None), len(rows))
    # A title may hold an address, such as the teacher's, so a header is looked for a little past the first one.
    for line, cells in rows[: first_address + 5]:
        headings = [column for column, cell in enumerate(cells) if _is_email_heading(cell)]
        if headings and _address_column(cells) is None:
            return _Layout(headings[0], _name_columns(cells), cells, line)
    if first_address == len(rows):
        return None
    cells = rows[first_address][1]
    email = _address_column(cells) or 0
    first_line = next(line for line, row in rows if _may_be_a_learner(row, email))
    names = [column for column, cell in enumerate(cells) if column != email and re.search(r"[^\W\d_]", cell)]
    return _Layout(email, names[:2], [], first_line)


def _may_be_a_learner(cells: list[str], email_column: int) -> bool:
    """Tells a learner whose address is wrong or missing from a title, or a header in words that are not known."""
    address = "".join(cells[email_column : email_column + 1])
    return (
        "@" in "".join(cells) or bool(re.search(r"\w\.[a-z]", address)) or (not address and sum(map(bool, cells)) > 1)
    )


def _name_columns(header: list[str]) -> list[int]:
    found = {
        kind: [column for column, cell in enumerate(header) if pattern.fullmatch(_folded(cell))]
        for kind, pattern in _NAME_HEADINGS.items()
    }
    return found["full"][:1] or found["given"][:1] + found["family"] or found["person"][:1]


def _entry(line: int, cells: list[str], layout: _Layout) -> Entry:
    if any("\n" in cell and "@" in cell for cell in cells):
        raise _BadRowError(_("A quotation mark opens here and swallows the next rows. Close it or remove it."))
    cell = cells[layout.email] if layout.email < len(cells) else ""
    name, email = _split_address(cell)
    if not email:
        raise _BadRowError(_("“%(text)s” has no email address. Add one or remove the row.") % {"text": _excerpt(cells)})
    if not _is_email(email):
        raise _BadRowError(_("“%(text)s” is not an email address.") % {"text": _excerpt([cell])})
    if not layout.header and sum("@" in other for other in cells) > 1:
        raise _BadRowError(_("There is more than one address here. Put one learner on each row."))
    name = " ".join(" ".join(cells[column] for column in layout.name if column < len(cells)).split()) or name
    if len(name) > _MAX_NAME:
        raise _BadRowError(_("The name is longer than %(most)s characters.") % {"most": _MAX_NAME})
    return Entry(line, email, name)


def _address_column(cells: list[str]) -> int | None:
    return next((column for column, cell in enumerate(cells) if _is_email(_split_address(cell)[1])), None)


def _split_address(cell: str) -> tuple[str, str]:
    """The name and the address in `Ana <ana@example.org>`, as mail programs copy it, or in a bare address."""
    named = _NAMED_ADDRESS.fullmatch(cell)
    name, address = named.groups() if named else ("", cell)
    return name.strip(' "'), address.strip().lower().removeprefix("mailto:")


def _is_email(text: str) -> bool:
    if "@" not in text or len(text) > _MAX_EMAIL:
        return False
    try:
        validate_email(text)
    except ValidationError:
        return False
    return True


def _is_email_heading(cell: str) -> bool:
    return len(cell) < 60 and "@" not in cell and _EMAIL_HEADING.fullmatch(_folded(cell)) is not None


def _folded(heading: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", re.sub(r"\(.*?\)", "", heading)).lower())


def _excerpt(cells: list[str]) -> str:
    text = ", ".join(filter(None, cells))
    return text if len(text) <= 60 else text[:59] + "…"
