"""Who is behind: one definition for the page, its file for a mail merge, and the mail."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from academy.accounts import links
from academy.accounts.assignments import title_of
from academy.accounts.models import Cohort, Enrolment, Invitation, User
from academy.accounts.searching import Folded
from academy.classroom.marks.gradebook import in_order
from academy.content.library import current_library
from academy.progress.marks import Mark, lines_of

DUE_SOON = timedelta(hours=48)


class Reason(models.TextChoices):
    NOT_ACCEPTED = "not-accepted", gettext_lazy("Has not accepted the invitation")
    NEVER_SIGNED_IN = "never-signed-in", gettext_lazy("Never signed in")
    MISSING = "missing", gettext_lazy("Missing work")
    DUE_SOON = "due-soon", gettext_lazy("Due within two days")


@dataclass(frozen=True)
class Behind:
    place: Enrolment | Invitation
    reason: Reason
    # Unfinished, and due soon or already. The earliest comes first.
    marks: tuple[Mark, ...] = ()

    @property
    def has_not_come(self) -> bool:
        return self.reason in (Reason.NOT_ACCEPTED, Reason.NEVER_SIGNED_IN)

    @property
    def work(self) -> list[str]:
        words = _("%(assignment)s: %(done)s of %(total)s lessons, due %(deadline)s")
        return [
            words
            % {
                "assignment": title_of(mark.assignment, current_library()),
                "done": mark.done,
                "total": len(mark.lessons),
                "deadline": mark.deadline,
            }
            for mark in self.marks
        ]

    def path(self, *, now: datetime) -> str:
        """Where the learner should go next. It is a sign-in link only if this cohort made one."""
        if self.reason == Reason.NOT_ACCEPTED:
            return reverse("account_settings")
        link = links.usable_link(self.place.user, now=now) if self.has_not_come else None
        if link and link.enrolment_id == self.place.pk:
            return links.path_of(link)
        return reverse("my_marks", args=[self.place.cohort_id])


def who_is_behind(cohort: Cohort, *, now: datetime, only: User | None = None) -> Iterator[Behind]:
    """The cohort's learners by name, and then those whom it has invited."""
    whom = {"user": only} if only else {}
    places = in_order(cohort.enrolments.filter(user__is_active=True, **whom))
    for line in lines_of(cohort, list(cohort.assignments.all()), places, now=now):
        owed = sorted(
            ((mark.deadline.ends_at, mark) for mark in line.marks.values() if mark.deadline and _is_owed(mark)),
            key=lambda pair: pair[0],
        )
        marks = tuple(mark for ends_at, mark in owed if ends_at <= now + DUE_SOON)
        if line.place.user.last_login is None and not line.place.user.is_simulated:
            yield Behind(line.place, Reason.NEVER_SIGNED_IN, marks)
        elif marks:
            yield Behind(line.place, Reason.MISSING if owed[0][0] <= now else Reason.DUE_SOON, marks)
    for invitation in cohort.invitations.filter(**whom).select_related("user").order_by(Folded("name"), "email"):
        yield Behind(invitation, Reason.NOT_ACCEPTED)


def _is_owed(mark: Mark) -> bool:
    """An instructor who has set the mark has settled the matter."""
    return not mark.finished and mark.override is None
