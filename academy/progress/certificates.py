"""Certificates: the record that a course, or the whole path, was finished. None is ever taken back."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef

from academy.accounts import codes
from academy.accounts.models import User
from academy.content.library import Library
from academy.content.records import Course
from academy.progress.models import Attempt, Certificate, Completion, SolutionReveal
from academy.progress.storage import locked, storable

_CODE_LENGTH = 16


def path_of(library: Library) -> list[Course]:
    return [course for course in library.courses if not _is_private(course)]


def award_certificates(user: User, library: Library, courses: Iterable[Course]) -> None:
    """Give the certificates of those of `courses` that are finished, and then the path's. The caller holds the lock."""
    completed = dict(Completion.objects.filter(user=user).values_list("lesson_id", "created_at"))
    finished = [each for each in courses if each.lessons and all(lesson.id in completed for lesson in each.lessons)]
    if not finished:
        return
    held = {certificate.course_id: certificate for certificate in user.certificates.all()}
    for course in finished:
        if course.id not in held:
            held[course.id] = user.certificates.create(
                course_id=course.id,
                title=dict(course.title),
                is_private=_is_private(course),
                parts=_lessons_done(user, course),
                earned_at=max(completed[lesson.id] for lesson in course.lessons),
            )
    path = path_of(library)
    if len(path) > 1 and Certificate.PATH not in held and all(course.id in held for course in path):
        earned = [held[course.id] for course in path]
        parts = [{"id": each.course_id, "title": each.title, **each.totals} for each in earned]
        user.certificates.create(course_id=Certificate.PATH, parts=parts, earned_at=max(c.earned_at for c in earned))


def catch_up(user: User, library: Library) -> None:
    """Award what no new completion did: a course may have lost the one lesson that was left."""
    with locked(user):
        award_certificates(user, library, library.courses)


def publish(certificate: Certificate, name: str, *, now: datetime) -> None:
    """Its address stays the same under the same name, so that a printed copy verifies again after a withdrawal."""
    with locked(certificate.user):
        certificate.refresh_from_db()
        name = storable(name)
        if certificate.code is None or name != certificate.name:
            certificate.code, certificate.name = codes.draw(_CODE_LENGTH), name
        certificate.published_at = certificate.published_at or now
        certificate.save()


def withdraw(certificate: Certificate) -> None:
    Certificate.objects.filter(pk=certificate.pk).update(published_at=None)


def _is_private(course: Course) -> bool:
    return course.audience == "assigned"


def _lessons_done(user: User, course: Course) -> list[dict[str, Any]]:
    same = {"user": user, "lesson_id": OuterRef("lesson_id")}
    rows = Completion.objects.filter(user=user, lesson_id__in=[lesson.id for lesson in course.lessons]).annotate(
        # Not whether the lesson has an exercise: it may have gained one since it was completed.
        passed=Exists(Attempt.objects.filter(**same, passed=True)),
        seen=Exists(SolutionReveal.objects.filter(**same, created_at__lte=OuterRef("created_at"))),
    )
    counts = {row.lesson_id: {"lessons": 1, "exercises": int(row.passed), "solutions": int(row.seen)} for row in rows}
    return [{"id": lesson.id, "title": dict(lesson.title), **counts[lesson.id]} for lesson in course.lessons]
