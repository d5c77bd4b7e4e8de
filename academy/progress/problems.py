"""Problems that learners report in lessons."""

from datetime import datetime

from django.db.models import QuerySet

from academy.accounts.models import User
from academy.content.records import Lesson
from academy.progress.attempts import attempts_at
from academy.progress.drafts import MAX_DRAFT_CHARACTERS, current_draft, normalised
from academy.progress.models import ProblemReport
from academy.progress.quotas import require_room_for_report
from academy.progress.storage import locked, storable

MAX_MESSAGE_CHARACTERS = 2000


def report_problem(
    user: User, lesson: Lesson, message: str, *, language: str, now: datetime, source: str | None = None
) -> ProblemReport:
    """File a report with the editor's code and the latest attempt. Sending it again while it is open adds nothing.

    Without `source`, as from a browser with no JavaScript, the saved draft stands in.
    """
    if source is None:
        source = draft.source if (draft := current_draft(user, lesson.id)) else ""
    with locked(user):
        fields = {"user": user, "lesson_id": lesson.id, "message": storable(message).strip()}
        if repeated := ProblemReport.objects.filter(resolved_at=None, **fields).first():
            return repeated
        require_room_for_report(user)
        return ProblemReport.objects.create(
            **fields,
            language=language,
            source=normalised(source[:MAX_DRAFT_CHARACTERS]) if lesson.exercise else "",
            attempt=attempts_at(user, lesson.id).first(),
            created_at=now,
        )


def open_reports(lesson_id: str | None = None) -> QuerySet[ProblemReport]:
    reports = ProblemReport.objects.filter(resolved_at=None).select_related("user").order_by("-created_at", "-pk")
    return reports.filter(lesson_id=lesson_id) if lesson_id else reports


def resolve_report(report: ProblemReport, *, by: User, now: datetime) -> None:
    ProblemReport.objects.filter(pk=report.pk, resolved_at=None).update(resolved_at=now, resolved_by=by)


def reopen_report(report: ProblemReport) -> None:
    ProblemReport.objects.filter(pk=report.pk).update(resolved_at=None, resolved_by=None)
