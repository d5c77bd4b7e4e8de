"""The learners on a roster, with the rows that are left out and those that are wrong. It touches no database."""

import re
from dataclasses import dataclass, field

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from academy.accounts.cohorts import Entry
from academy.classroom.rosters.columns import Columns, Sheet
from academy.classroom.rosters.headings import labels_an_added_row, meaning_of
from academy.classroom.rosters.rows import Row, is_email, split_address

MAX_LEARNERS = 2000
_MAX_NAME, _MAX_NUMBER = 150, 64
# Canvas names its test student in the teacher's language, but always gives it a digest for a login.
_TEST_LOGIN = re.compile(r"(?=.*[a-f])[0-9a-f]{12,}")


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
    # Whether some learner has no address, or only a username. The preview then offers the remedies.
    lacks_addresses: bool = False
    has_usernames: bool = False


class _BadRowError(Exception):
    pass


def roster_in(sheet: Sheet, columns: Columns, *, domain: str = "", skip_unaddressed: bool = False) -> Roster:
    """Read a sheet's learners. `domain` turns usernames into addresses."""
    roster = Roster()
    if columns.email is None:
        roster.errors.append(Remark(0, _("No email addresses were found. Put one learner on each row.")))
        return roster
    for row in sheet.titles:
        roster.skipped.append(Remark(row.line, _("“%(text)s” was taken for a heading.") % {"text": _excerpt(row)}))

    seen: dict[str, Entry] = {}
    for row in sheet.body:
        address = row.cell(columns.email)
        if "@" not in "".join(row.cells):
            if _is_added_by_an_export(row, columns, above_learners=not seen):
                message = _("“%(text)s” is not a learner, and has no address.")
                roster.skipped.append(Remark(row.line, message % {"text": _excerpt(row)}))
                continue
            roster.has_usernames |= bool(address)
        if "@" not in address and not (address and domain):
            roster.lacks_addresses = True
            if skip_unaddressed and not _swallows_rows(row):
                roster.skipped.append(Remark(row.line, _("“%(text)s” has no address.") % {"text": _excerpt(row)}))
                continue
        try:
            entry = _entry(row, columns, domain, is_ambiguous=sheet.header is None and columns == sheet.guess)
        except _BadRowError as error:
            roster.errors.append(Remark(row.line, str(error)))
            continue
        if (first := seen.setdefault(entry.email, entry)) is not entry:
            message = _("%(email)s is already on line %(line)s.") % {"email": entry.email, "line": first.line}
            roster.skipped.append(Remark(row.line, message))
        if len(seen) > MAX_LEARNERS:
            message = _("A roster holds at most %(most)s learners. Split this one.") % {"most": MAX_LEARNERS}
            return Roster(errors=[Remark(0, message)])

    roster.entries = list(seen.values())
    if not seen and roster.has_usernames and not domain and meaning_of(sheet.heading(columns.email)) == "login":
        message = _("This roster has usernames, and no email addresses. Give your school's domain to complete them.")
        roster.errors = [Remark(0, message)]
    elif not seen and not roster.errors:
        roster.errors.append(Remark(0, _("There is a header, but no learners below it.")))
    return roster


def _is_added_by_an_export(row: Row, columns: Columns, *, above_learners: bool) -> bool:
    """Tell a gradebook's points, averages and test student from a learner whose address is missing."""
    address, number = row.cell(columns.email), row.cell(columns.student_number)
    name, surname = row.cell(columns.name), row.cell(columns.surname)
    if any(map(labels_an_added_row, (row.cells[0], name + surname, surname + name, address))):
        return True
    if address or number:
        return not number and _TEST_LOGIN.fullmatch(address) is not None
    if not (name or surname):
        return columns.name is not None and (above_learners or not row.cells[0])
    # Google Classroom puts a label in the first of its two name columns, and figures under the assignments.
    is_half_a_name = None not in (columns.name, columns.surname) and not (name and surname)
    return above_learners and is_half_a_name and sum(map(bool, row.cells)) > 1


def _entry(row: Row, columns: Columns, domain: str, *, is_ambiguous: bool) -> Entry:
    if _swallows_rows(row):
        raise _BadRowError(_("A quotation mark opens here and swallows the next rows. Close it or remove it."))
    cell = row.cell(columns.email)
    own_name, email = split_address(cell)
    if not email:
        raise _BadRowError(_("“%(text)s” has no email address. Add one or remove the row.") % {"text": _excerpt(row)})
    if domain and "@" not in email:
        email = f"{email}@{domain}"
    if not is_email(email):
        raise _BadRowError(_("“%(text)s” is not an email address.") % {"text": Truncator(cell[:200]).chars(60)})
    if is_ambiguous and sum("@" in other for other in row.cells) > 1:
        raise _BadRowError(_("There is more than one address here. Put one learner on each row, or add a header."))
    parts = map(row.cell, dict.fromkeys((columns.name, columns.surname, columns.second_surname)))
    name, number = " ".join(" ".join(parts).split()) or own_name, " ".join(row.cell(columns.student_number).split())
    if len(name) > _MAX_NAME:
        raise _BadRowError(_("The name is longer than %(most)s characters.") % {"most": _MAX_NAME})
    if len(number) > _MAX_NUMBER:
        raise _BadRowError(_("The student number is longer than %(most)s characters.") % {"most": _MAX_NUMBER})
    return Entry(row.line, email, name, number)


def _swallows_rows(row: Row) -> bool:
    return any("\n" in cell and "@" in cell for cell in row.cells)


def _excerpt(row: Row) -> str:
    return Truncator(", ".join(filter(None, row.cells))[:200]).chars(60)
