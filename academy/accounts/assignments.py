"""What a cohort has been assigned: which lessons, under what title and by when."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Q
from django.utils.formats import date_format
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from academy.accounts.cohorts import lock_cohort
from academy.accounts.models import Assignment, Cohort, User
from academy.accounts.models.assignments import Due
from academy.accounts.roles import Visitor, has_account
from academy.content.library import Library
from academy.site.quotas import QuotaError

MAX_ASSIGNMENTS_PER_COHORT = 200


@dataclass(frozen=True)
class Deadline:
    day: date
    time: time
    zone: ZoneInfo

    def __str__(self) -> str:
        return f"{date_format(self.day)}, {self.time:%H:%M} ({self.zone.key.replace('_', ' ')})"

    @property
    def last_minute(self) -> datetime:
        # Where the clocks change, a time can be read in two ways. The learner gets the later.
        local = datetime.combine(self.day, self.time.replace(second=0, microsecond=0), self.zone)
        return max(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))

    @property
    def ends_at(self) -> datetime:
        """The first instant that is late: work due at 17:00 is on time at 17:00:59."""
        return self.last_minute + timedelta(minutes=1)


def zone_of(cohort: Cohort, user: User) -> ZoneInfo:
    return ZoneInfo(cohort.time_zone or user.time_zone)


def deadline_of(due: Due | None, zone: ZoneInfo) -> Deadline | None:
    return Deadline(due.due_on, due.due_time, zone) if due and due.due_on else None


def has_assignments(user: Visitor) -> bool:
    return has_account(user) and Assignment.objects.filter(cohort__enrolments__user=user.pk).exists()


def solution_is_hidden(user: User, lesson_id: str) -> bool:
    if user.is_guest or user.has_role:
        return False
    hiding = Assignment.objects.filter(cohort__enrolments__user=user, hide_solutions=True)
    return any(lesson_id in assignment.lessons for assignment in hiding)


def title_of(assignment: Assignment, library: Library) -> str:
    """Its own title, or else that of its course or its only lesson."""
    if assignment.title:
        return assignment.title
    course = library.course(assignment.course_id)
    title = course.title.to(get_language()) if course else assignment.course_id
    lessons = [lesson for lesson in map(library.listed, assignment.lessons) if lesson]
    if assignment.whole_course or not lessons:
        return title
    if len(lessons) == 1:
        return lessons[0].title.to(get_language())
    numbers = ", ".join(str(lesson.position) for lesson in lessons)
    return _("%(course)s: lessons %(numbers)s") % {"course": title, "numbers": numbers}


@transaction.atomic
def assign_course(cohort: Cohort, course_id: str) -> Assignment:
    """The cohort's assignment of that whole course, made now if it has none."""
    lock_cohort(cohort)
    if assignment := cohort.assignments.filter(course_id=course_id, whole_course=True).first():
        return assignment
    require_room_for_assignment(cohort)
    return cohort.assignments.create(course_id=course_id)


def require_room_for_assignment(cohort: Cohort) -> None:
    if cohort.assignments.count() >= MAX_ASSIGNMENTS_PER_COHORT:
        message = _("A cohort can have at most %(most)s assignments. Remove one, or start a new cohort.")
        raise QuotaError(message % {"most": MAX_ASSIGNMENTS_PER_COHORT})


def set_lessons(assignment: Assignment, lesson_ids: Sequence[str], *, now: datetime) -> None:
    """Change an assignment's lessons without saving it, and note when each new one came."""
    before = assignment.lesson_ids or lesson_ids
    added = {lesson_id: now.isoformat() for lesson_id in lesson_ids if lesson_id not in before}
    kept = {lesson_id: when for lesson_id, when in assignment.added_later.items() if lesson_id in lesson_ids}
    assignment.lesson_ids, assignment.added_later, assignment.lessons_known = list(lesson_ids), kept | added, True


def follow_courses(library: Library, *, now: datetime) -> None:
    """Give each whole-course assignment that is not yet due the lessons that its course has now."""
    recent = Q(due_on=None) | Q(due_on__gte=now.date() - timedelta(days=1)) | Q(lessons_known=False)
    following = Assignment.objects.filter(recent, whole_course=True)
    courses = {course.id: [lesson.id for lesson in course.lessons] for course in library.courses}
    for seen in following.select_related("cohort"):
        deadline = deadline_of(seen, ZoneInfo(seen.cohort.time_zone or "UTC"))
        lesson_ids = courses.get(seen.course_id)
        is_settled = seen.lessons_known and (lesson_ids == seen.lesson_ids or (deadline and deadline.ends_at <= now))
        if not lesson_ids or is_settled:
            continue
        with transaction.atomic():
            # Read again under a lock, since an instructor may be editing it.
            if assignment := following.select_for_update().filter(pk=seen.pk).first():
                set_lessons(assignment, lesson_ids, now=now)
                assignment.save()
