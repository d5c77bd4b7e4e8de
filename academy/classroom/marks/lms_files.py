"""The marks of those who are in a cohort now, as files that Moodle and Canvas import."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter

from django.utils.translation import gettext as _

from academy.accounts.models import Assignment
from academy.classroom.marks.gradebook import Gradebook, Row, given_percent
from academy.reports.tables import Column, Table, Value

# Canvas knows these by their English names and their order.
_CANVAS_HEADINGS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# It skips a column whose heading holds one of these, taking it for a total of its own.
_CANVAS_TOTALS = re.compile(r"(?:Current|Final|Override) (?:Score|Points|Grade)")
# It reads a number in brackets at the end of a heading as the id of one of its assignments.
_CANVAS_ID = re.compile(r"\((\d+)\)$")


def moodle_file(book: Gradebook) -> Table[Sequence[Value]]:
    """Moodle gives up the whole import at a user whom it does not know, so those who have left are not here."""
    headings = ["Email address", "ID number", _("Learner")]
    for assignment in book.assignments:
        title = book.titles[assignment.pk]
        headings += [title, _("%(assignment)s: comment") % {"assignment": title}]

    def rows() -> Iterator[Sequence[Value]]:
        for line in book.lines(book.enrolled):
            row: list[Value] = [line.place.email, line.place.student_number, line.place.label]
            for assignment in book.assignments:
                percent, mark = _percent(line, assignment), line.marks.get(assignment.pk)
                # A dash is Moodle's "no grade", for a new grade item as for an old one.
                row += ["-" if percent is None else percent, mark.comment if mark else ""]
            yield row

    return Table("moodle", "Moodle", _columns(headings), (), stream=rows)


def canvas_file(book: Gradebook) -> Table[Sequence[Value]]:
    """With no Canvas id, it finds a student by the SIS id, then by the login, and then by the name."""
    titles = [_for_canvas(book.titles[assignment.pk]) for assignment in book.assignments]

    def rows() -> Iterator[Sequence[Value]]:
        yield ["Points Possible", "", "", "", "", *(100 for _title in titles)]
        for line in book.lines(book.enrolled):
            percents = (_percent(line, assignment) for assignment in book.assignments)
            yield [line.place.label, "", line.place.student_number, line.place.email, "", *percents]

    return Table("canvas", "Canvas", _columns([*_CANVAS_HEADINGS, *titles]), (), stream=rows)


def _columns(headings: Sequence[str]) -> list[Column[Sequence[Value]]]:
    return [Column(heading, itemgetter(index)) for index, heading in enumerate(headings)]


def _percent(line: Row, assignment: Assignment) -> int | None:
    return given_percent(mark) if (mark := line.marks.get(assignment.pk)) else None


def _for_canvas(title: str) -> str:
    return _CANVAS_ID.sub(r"[\1]", _CANVAS_TOTALS.sub(lambda match: match[0].capitalize(), title))
