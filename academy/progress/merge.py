"""Moving a guest's work into an account, with nothing lost and nothing counted twice."""

from collections.abc import Iterator
from typing import Any, TypeVar

from django.db import models

from academy.accounts.models import User
from academy.content.library import current_library
from academy.progress.answers import complete_by_questions
from academy.progress.attempts import renumber_attempts
from academy.progress.certificates import award_certificates
from academy.progress.drafts import keep_rival
from academy.progress.models import (
    ActivityDay,
    Answer,
    Attempt,
    Certificate,
    Completion,
    Draft,
    HintUse,
    LifeMeter,
    ProblemReport,
    ReviewCard,
    SolutionReveal,
    XpAward,
)
from academy.progress.standing import xp_by_day
from academy.progress.storage import locked

_Row = TypeVar("_Row", bound=models.Model)


def merge_progress(guest: User, account: User) -> None:
    """Leave the guest with no progress, and the account with both histories. A second call changes nothing."""
    if guest.pk == account.pk:
        return
    with locked(guest, account):
        _merge_attempts(guest, account)
        _keep_earlier(XpAward, guest, account, "lesson_id", "reason", "item")
        _keep_earlier(Completion, guest, account, "lesson_id")
        _keep_earlier(HintUse, guest, account, "lesson_id", "number")
        _keep_earlier(SolutionReveal, guest, account, "lesson_id")
        _merge_days(guest, account)
        _merge_answers(guest, account)
        _merge_cards(guest, account)
        _merge_drafts(guest, account)
        _merge_lives(guest, account)
        _merge_certificates(guest, account)
        ProblemReport.objects.filter(user=guest).update(user=account)


def _clashes(model: type[_Row], guest: User, account: User, *key: str) -> Iterator[tuple[_Row, _Row]]:
    """Yield the guest's row and the account's wherever they share `key`, and then hand all the guest's rows over.

    The caller deletes one row of each pair.
    """
    rows: Any = model._default_manager
    owned = {tuple(getattr(row, name) for name in key): row for row in rows.filter(user=account)}
    for row in list(rows.filter(user=guest)):
        if twin := owned.get(tuple(getattr(row, name) for name in key)):
            yield row, twin
    rows.filter(user=guest).update(user=account)


def _keep_earlier(
    model: type[XpAward | Completion | HintUse | SolutionReveal], guest: User, account: User, *key: str
) -> None:
    for pair in _clashes(model, guest, account, *key):
        max(pair, key=lambda row: row.created_at).delete()


def _merge_attempts(guest: User, account: User) -> None:
    attempts = Attempt.objects.filter(user=guest)
    lesson_ids = set(attempts.values_list("lesson_id", flat=True))
    attempts.update(user=account)
    for lesson_id in lesson_ids:
        renumber_attempts(account, lesson_id)


def _merge_days(guest: User, account: User) -> None:
    xp = xp_by_day(account)
    for theirs, ours in _clashes(ActivityDay, guest, account, "day"):
        ours.goal_met = ours.goal_met or theirs.goal_met or xp.get(ours.day, 0) >= account.daily_goal
        ours.created_at = min(ours.created_at, theirs.created_at)
        ours.save()
        theirs.delete()


def _merge_answers(guest: User, account: User) -> None:
    firsts = Answer.objects.filter(user__in=[guest, account], first=True).order_by("created_at", "pk")
    seen: set[tuple[str, str]] = set()
    for pk, lesson_id, question_id in list(firsts.values_list("pk", "lesson_id", "question_id")):
        if (lesson_id, question_id) in seen:
            Answer.objects.filter(pk=pk).update(first=False)
        seen.add((lesson_id, question_id))

    lesson_ids = set(Answer.objects.filter(user=guest, correct=True).values_list("lesson_id", flat=True))
    Answer.objects.filter(user=guest).update(user=account)
    # Each may have answered the half of a lesson that the other had not.
    for lesson in filter(None, map(current_library().lesson, sorted(lesson_ids))):
        last = Answer.objects.filter(user=account, lesson_id=lesson.id, correct=True).latest("created_at")
        complete_by_questions(account, lesson, language=last.language, now=last.created_at)


def _merge_cards(guest: User, account: User) -> None:
    for pair in _clashes(ReviewCard, guest, account, "lesson_id", "question_id"):
        older, newer = sorted(pair, key=lambda card: card.reviewed_at)
        newer.turn += older.turn
        newer.save(update_fields=["turn"])
        older.delete()


def _merge_drafts(guest: User, account: User) -> None:
    for pair in _clashes(Draft, guest, account, "lesson_id"):
        older, newer = sorted(pair, key=lambda draft: draft.updated_at)
        for source, updated_at in [(older.source, older.updated_at), *older.rivals.values_list("source", "updated_at")]:
            if source != newer.source:
                keep_rival(newer, source, updated_at)
        older.history.update(draft=newer)
        # Above both, so that no editor that is still open can overwrite the result unawares.
        newer.version = max(older.version, newer.version) + 1
        newer.save(update_fields=["version"])
        older.delete()


def _merge_certificates(guest: User, account: User) -> None:
    """The earlier stands, unless the account's has been shown to others. Two halves of a course earn a new one."""
    for theirs, ours in _clashes(Certificate, guest, account, "course_id"):
        (theirs if ours.code or ours.earned_at <= theirs.earned_at else ours).delete()
    library = current_library()
    award_certificates(account, library, library.courses)


def _merge_lives(guest: User, account: User) -> None:
    """The emptier meter stands: signing in neither refills lives nor charges two sets of failures to one."""
    meters = LifeMeter.objects.filter(user__in=[guest, account])
    if full_at := max(meters.values_list("full_at", flat=True), default=None):
        meters.delete()
        LifeMeter.objects.create(user=account, full_at=full_at)
