"""Sending marks to an LMS. Whatever differs from what it last accepted is sent, so no change can be missed or lost."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from django.db.models import QuerySet
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade

from academy.accounts.models import Delivery, Enrolment, LmsAccount, LmsCourse
from academy.classroom.lms.protocol import FAULTS, ScoreService
from academy.progress.marks import Mark, lines_of
from academy.progress.storage import storable

logger = logging.getLogger(__name__)

# A course that nobody has opened for this long is looked at once an hour, instead of every minute.
IN_USE = timedelta(days=14)
_LONGEST_WAIT_MINUTES = 60
# With these a platform refuses one score, such as that of a learner who has left. Any other failure is of them all.
_REFUSALS = (400, 403, 404, 409, 422)


@dataclass(frozen=True)
class Parcel:
    """A learner's score as it is now, beside the record of what the platform has."""

    place: Enrolment
    score: dict[str, Any]
    delivery: Delivery

    @property
    def is_waiting(self) -> bool:
        # A try that failed may have arrived all the same, so it is followed by another even if the mark has gone back.
        return self.score != self.delivery.score or self.delivery.failures > 0


def parcels_of(course: LmsCourse, *, now: datetime) -> Iterator[Parcel]:
    """One for each graded link and each of the cohort's learners whom the platform has sent here."""
    activities = list(course.activities.exclude(line_item_url="").select_related("assignment"))
    if not activities:
        return
    ours = LmsAccount.objects.filter(platform=course.platform_id, user__enrolments__cohort=course.cohort_id)
    accounts = {account.user_id: account for account in ours}
    stored = {(each.activity_id, each.account_id): each for each in Delivery.objects.filter(activity__in=activities)}
    places = course.cohort.enrolments.filter(user__lms_accounts__platform=course.platform_id).select_related("user")
    for line in lines_of(course.cohort, [each.assignment for each in activities], places.order_by("pk"), now=now):
        for activity in activities:
            account, mark = accounts.get(line.place.user_id), line.marks.get(activity.assignment_id)
            if account and mark:
                delivery = stored.get((activity.pk, account.pk)) or Delivery()
                delivery.activity, delivery.account = activity, account
                yield Parcel(line.place, _score(mark), delivery)


def send_scores(courses: QuerySet[LmsCourse], *, now: datetime) -> None:
    courses = courses.filter(platform__is_active=True).select_related("platform", "cohort").order_by("platform", "pk")
    for platform, its_courses in groupby(courses, lambda course: course.platform):
        service = ScoreService(platform)
        for parcel in (parcel for course in its_courses for parcel in parcels_of(course, now=now)):
            is_due = parcel.is_waiting and (parcel.delivery.retry_at or now) <= now
            if is_due and not _send(service, parcel, now):
                break


def retry_now(course: LmsCourse, *, now: datetime) -> None:
    Delivery.objects.filter(activity__course=course).update(retry_at=None)
    LmsCourse.objects.filter(pk=course.pk).update(last_used_at=now)


def _send(service: ScoreService, parcel: Parcel, now: datetime) -> bool:
    """Send one score and record how it went. False if the platform should be left alone until the next turn."""
    delivery = parcel.delivery
    try:
        service.send(delivery.activity.line_item_url, _grade(parcel, now))
    except FAULTS as error:
        logger.warning("A mark did not reach platform %s: %s", delivery.account.platform_id, error)
        wait = timedelta(minutes=min(2 ** min(delivery.failures, 6), _LONGEST_WAIT_MINUTES))
        _record(delivery, failures=delivery.failures + 1, error=_explained(error), retry_at=now + wait)
        is_answer = isinstance(error, LtiServiceException) and error.response.status_code in _REFUSALS
        return is_answer and service.token is not None
    _record(delivery, score=parcel.score, delivered_at=now, failures=0, error="", retry_at=None)
    return True


def _record(delivery: Delivery, **fields: Any) -> None:
    Delivery.objects.update_or_create(activity=delivery.activity, account=delivery.account, defaults=fields)


def _score(mark: Mark) -> dict[str, Any]:
    """Empty while there is no mark, as is the record of a learner for whom nothing has been sent."""
    if not mark.is_given:
        return {}
    finished_at = mark.finished_at and mark.finished_at.isoformat(timespec="milliseconds")
    return {"percent": mark.percent, "comment": mark.comment, "finished_at": finished_at}


def _grade(parcel: Parcel, now: datetime) -> Grade:
    score = parcel.score
    grade = Grade().set_user_id(parcel.delivery.account.subject).set_timestamp(now.isoformat(timespec="milliseconds"))
    if not score:
        # A score with no number clears the one before, as when an extension takes back a 0.
        return grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
    # Platforms put only a "FullyGraded" score in their gradebook.
    grade.set_score_given(score["percent"]).set_score_maximum(100).set_grading_progress("FullyGraded")
    grade.set_activity_progress("Completed" if score["finished_at"] else "InProgress")
    if score["finished_at"]:
        grade.set_submitted_at(score["finished_at"])
    return grade.set_comment(score["comment"]) if score["comment"] else grade


def _explained(error: Exception) -> str:
    if isinstance(error, LtiServiceException):
        return storable(f"HTTP {error.response.status_code} {error.response.text[:200]}")
    return type(error).__name__
