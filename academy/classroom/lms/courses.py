"""Connecting an LMS's course to a cohort, and its links to that cohort's assignments."""

from datetime import datetime, timedelta

from django.core import signing
from django.db import transaction
from django.utils.translation import gettext as _

from academy.accounts.cohorts import lock_cohort
from academy.accounts.models import Assignment, Cohort, LmsCourse
from academy.classroom.lms.claims import SCORE_SCOPE, Launch
from academy.site.quotas import QuotaError

MAX_COURSES_PER_COHORT = 50
MAX_LINKS_PER_COURSE = 500
_CODE_LIFE = timedelta(days=1)


def connection_code(cohort: Cohort) -> str:
    """Shows that a teacher in an LMS teaches this cohort, in a frame where they cannot be signed in here."""
    return signing.TimestampSigner(salt=__name__).sign(str(cohort.pk))


def cohort_with_connection_code(code: str) -> Cohort | None:
    try:
        cohort_id = signing.TimestampSigner(salt=__name__).unsign("".join(code.split()), max_age=_CODE_LIFE)
    except signing.BadSignature:
        return None
    return Cohort.objects.filter(pk=int(cohort_id)).first()


@transaction.atomic
def connect_course(launch: Launch, cohort: Cohort) -> LmsCourse:
    """A course that is connected already keeps its cohort."""
    lock_cohort(cohort)
    if launch.lms_course() is None and cohort.lms_courses.count() >= MAX_COURSES_PER_COHORT:
        raise QuotaError(_("A cohort can be connected to at most %(most)s courses.") % {"most": MAX_COURSES_PER_COHORT})
    defaults = {"cohort": cohort, "title": launch.context_title}
    return LmsCourse.objects.get_or_create(**launch.course_key, defaults=defaults)[0]


def link_parameters(assignment: Assignment) -> dict[str, str]:
    """What a link sends with each launch. The course lets next year's copy of the link find its own assignment."""
    return {"assignment": str(assignment.pk)} | ({"course": assignment.course_id} if assignment.whole_course else {})


@transaction.atomic
def follow_link(course: LmsCourse, launch: Launch, *, now: datetime) -> Assignment | None:
    """The assignment of the link that was opened, if the cohort has it. Notes where the link wants its marks."""
    lock_cohort(course.cohort)
    LmsCourse.objects.filter(pk=course.pk).update(last_used_at=now, title=launch.context_title or course.title)
    assignments = course.cohort.assignments.all()
    assignment = next((each for each in assignments if str(each.pk) == launch.assignment_id), None) or next(
        (each for each in assignments if each.whole_course and each.course_id == launch.course_id), None
    )
    wanted = {"assignment": assignment, "line_item_url": launch.line_item_url if SCORE_SCOPE in launch.scopes else ""}
    known = course.activities.filter(link_id=launch.link_id)
    if not known.filter(**wanted).exists():
        # Its deliveries go with it, so that every mark is sent to the new column.
        known.delete()
        if assignment:
            if course.activities.count() >= MAX_LINKS_PER_COURSE:
                raise QuotaError(_("A course can have at most %(most)s links.") % {"most": MAX_LINKS_PER_COURSE})
            course.activities.create(link_id=launch.link_id, **wanted)
    return assignment
