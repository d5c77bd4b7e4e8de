"""A cohort's marks as tables: learners by assignments."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any

from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Coalesce, NullIf
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from academy.accounts.assignments import title_of
from academy.accounts.models import Assignment, Cohort
from academy.accounts.searching import Folded
from academy.classroom.cohorts.tables import with_student_number
from academy.content.library import current_library
from academy.progress.marks import AnyPlace, Line, Mark, Status, lines_of
from academy.reports import cells
from academy.reports.tables import CHUNK, Column, Table, number
from academy.reports.tables import Value as Cell

_PER_PAGE = 50
_TONES = {Status.ON_TIME: "done", Status.LATE: "trying", Status.MISSING: "failed", Status.OPEN: "open"}

Row = Line[AnyPlace]


class Gradebook:
    def __init__(self, cohort: Cohort, *, now: datetime) -> None:
        self.cohort, self.now = cohort, now
        self.assignments = list(cohort.assignments.all())
        self.titles = _distinct({each.pk: title_of(each, current_library()) for each in self.assignments})
        self.enrolled = in_order(cohort.enrolments.all())
        self.former = in_order(cohort.former_enrolments.all())

    def lines(self, places: Iterable[AnyPlace]) -> Iterator[Row]:
        # An export reads them a few at a time.
        places = places.iterator(chunk_size=CHUNK) if isinstance(places, QuerySet) else places
        return lines_of(self.cohort, self.assignments, places, now=self.now)

    def table(self) -> Table[Row]:
        """Its export is the whole record, with those who have left at the end."""

        def everyone() -> Iterator[Row]:
            return chain(self.lines(self.enrolled), self.lines(self.former))

        return Table("marks", _("Marks"), self._columns(), self.enrolled, _PER_PAGE, self.lines, everyone)

    def former_table(self, actions: Column[Row]) -> Table[Row]:
        return Table("former", _("Former learners"), [*self._columns(), actions], self.former, _PER_PAGE, self.lines)

    def _columns(self) -> list[Column[Row]]:
        return [
            Column(_("Learner"), lambda line: line.place.label, lambda line: named(line.place)),
            Column(_("Email"), lambda line: line.place.email, on_screen=False),
            Column(_("Student number"), lambda line: line.place.student_number, on_screen=False),
            Column(_("Left on"), lambda line: line.place.left_at, on_screen=False),
            number(_("Average (%)"), lambda line: line.average),
            *(column for assignment in self.assignments for column in self._columns_of(assignment)),
        ]

    def _columns_of(self, assignment: Assignment) -> list[Column[Row]]:
        title = self.titles[assignment.pk]
        url = reverse("cohort_assignment", args=[self.cohort.pk, assignment.pk])
        column = partial(mark_column, assignment)
        details: dict[str, Callable[[Mark], Cell]] = {
            _("%(assignment)s: status"): lambda mark: str(mark.status.label),
            _("%(assignment)s: lessons done"): lambda mark: mark.done,
            _("%(assignment)s: lessons"): lambda mark: len(mark.lessons),
            _("%(assignment)s: due"): lambda mark: (
                _on_its_clock(mark, mark.deadline.last_minute) if mark.deadline else None
            ),
            _("%(assignment)s: finished"): lambda mark: mark.finished_at and _on_its_clock(mark, mark.finished_at),
            _("%(assignment)s: solutions seen"): lambda mark: mark.solutions_seen,
            _("%(assignment)s: set by an instructor"): lambda mark: mark.override is not None,
            _("%(assignment)s: comment"): lambda mark: mark.comment,
        }
        return [
            replace(
                column(f"{title} (%)", given_percent),
                html=partial(_cell, assignment),
                heading=format_html('<a class="long-heading" href="{}">{}</a>', url, title),
                on_screen=True,
            ),
            *(column(label % {"assignment": title}, value) for label, value in details.items()),
        ]


def in_order(places: QuerySet[Any]) -> QuerySet[Any]:
    name = Coalesce(NullIf("name", Value("")), "email", output_field=CharField())
    return places.select_related("user").order_by(Folded(name), "pk")


def named(place: AnyPlace) -> SafeString:
    """The record's name for a learner. It leads to their work only while they are in the cohort."""
    if place.left_at:
        name = cells.noted(place.label, _("Left on %(day)s") % {"day": cells.plain(cells.shown(place.left_at))})
    elif place.user.has_role:
        name = cells.shown(place.label)
    else:
        name = cells.link(reverse("report_learner", args=[place.user_id]), place.label or place.user.name)
    return with_student_number(name, place.student_number)


def mark_column(assignment: Assignment, label: str, value: Callable[[Mark], Cell]) -> Column[Row]:
    return Column(label, lambda line: value(mark) if (mark := line.marks.get(assignment.pk)) else None, on_screen=False)


def given_percent(mark: Mark) -> int | None:
    return mark.percent if mark.is_given else None


def _cell(assignment: Assignment, line: Row) -> SafeString:
    mark = line.marks.get(assignment.pk)
    if mark is None:
        return cells.shown(None)
    notes = {
        _("Extension"): mark.extended,
        _("Solution seen"): mark.solutions_seen,
        _("Set by an instructor"): mark.override is not None,
    }
    return format_html(
        '<a class="mark mark-{}" href="{}"><strong>{}</strong> <span>{}</span> <span>{}</span></a>',
        _TONES[mark.status],
        reverse("cohort_mark", args=[assignment.cohort_id, assignment.pk, line.place.user_id]),
        f"{mark.percent}%" if mark.is_given else "–",
        mark.status.label,
        " · ".join(note for note, applies in notes.items() if applies),
    )


def _on_its_clock(mark: Mark, moment: datetime) -> str:
    """With its offset, since a file is read far from the page that names the zone."""
    return moment.astimezone(mark.zone).isoformat(" ", "minutes")


def _distinct(titles: dict[int, str]) -> dict[int, str]:
    """Number the repeats of a title in the order in which they were assigned, so that each column can be told apart."""
    seen: Counter[str] = Counter()
    distinct = {}
    for pk, title in sorted(titles.items()):
        seen[title] += 1
        distinct[pk] = title if seen[title] == 1 else f"{title} #{seen[title]}"
    return distinct
