"""The Check action: ask for a verdict, record it, and pay or charge for it once."""

import hashlib
import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from time import monotonic

from django.db.models import Count, Max, Q

from academy.accounts.models import User
from academy.content.records import ExerciseFiles, Lesson
from academy.grading.verdict import Verdict
from academy.progress import grader
from academy.progress.attempts import attempts_at, has_passed, latest_attempt
from academy.progress.drafts import (
    MAX_DRAFT_CHARACTERS,
    SavedDraft,
    current_draft,
    keep_beside_draft,
    normalised,
    save_draft,
)
from academy.progress.lives import Lives, NoLivesError, lives_of, take_life
from academy.progress.models import Attempt, AttemptDetail
from academy.progress.quotas import require_room_for_check
from academy.progress.rewards import day_of, reward_pass
from academy.progress.storage import locked, storable, storable_json
from academy.site import metrics

# The same code sent twice within this time is one submission, even if the first already has its verdict.
_AT_ONCE = timedelta(seconds=1)
# How the key of a page's first Check begins. Such a page cannot know whether the last Check's reply ever arrived.
NEW_PAGE_KEY = "new-page"
# After this, passing again from a new page is practice, which keeps a streak.
_PASS_IS_RECENT = timedelta(hours=1)


@dataclass(frozen=True)
class CheckOutcome:
    verdict: Verdict
    # None when there was no verdict to record: the fault was ours, or the text was too long to keep.
    attempt: Attempt | None
    # What this request paid, which is nothing for a repeat.
    xp: int
    lives: Lives
    draft: SavedDraft | None
    # Whether an earlier request made the attempt.
    repeat: bool = False

    @property
    def life_lost(self) -> bool:
        return self.attempt is not None and self.attempt.cost_life

    @property
    def first_pass(self) -> bool:
        return self.attempt is not None and self.attempt.passed and not self.attempt.practice


def check_attempt(
    user: User,
    lesson: Lesson,
    source: str,
    *,
    language: str,
    key: str,
    now: datetime,
    ticket: str | None = None,
    base_version: int | None = None,
    only_if_current: bool = False,
    judge: Callable[[str], Verdict] | None = None,
) -> CheckOutcome:
    """Grade `source` and commit the attempt. `key` identifies the request.

    `base_version` and `only_if_current` are as in `save_draft`.
    `judge` takes the place of the grader, for a caller that already has the code's verdict.
    Raises NoLivesError, with the draft saved, when the Check could cost a life and none is left, and
    QuotaError when the learner has no room for it.
    """
    files = lesson.exercise
    if files is None:
        raise ValueError(f"The lesson {lesson.id} has no exercise.")
    if len(source) > MAX_DRAFT_CHARACTERS:
        return CheckOutcome(grader.grade(files, source), None, 0, lives_of(user, now), current_draft(user, lesson.id))

    source_digest = _digest(normalised(source))
    from_new_page = key.startswith(NEW_PAGE_KEY)
    key = _stored_key(user, source_digest, secrets.token_hex() if key in ("", NEW_PAGE_KEY) else key)
    attempts = attempts_at(user, lesson.id)
    newest_id = attempts.aggregate(newest=Max("pk", default=0))["newest"]
    same_press = Q(pk__gt=newest_id) | Q(created_at__range=(now - _AT_ONCE, now + _AT_ONCE))
    if from_new_page:
        same_press |= Q(Q(passed=False) | Q(created_at__gt=now - _PASS_IS_RECENT), pk=newest_id)
    twins = attempts.filter(Q(key=key) | Q(same_press, source_digest=source_digest, exercise_digest=files.digest))

    # A replay must not put its old code back in the editor, so it is recognised before the draft is saved.
    if twin := twins.first():
        return CheckOutcome(twin.verdict, twin, 0, lives_of(user, now), current_draft(user, lesson.id), repeat=True)
    draft = save_draft(user, lesson.id, source, base_version=base_version, only_if_current=only_if_current, now=now)
    lives = lives_of(user, now)
    if lives.empty and risks_life(user, lesson) and not twins.exists():
        raise NoLivesError(lives)
    require_room_for_check(user)

    # No transaction is open here: a slow sandbox must not hold up anyone's writes.
    started = monotonic()
    verdict = judge(source) if judge else grader.grade(files, source, ticket=ticket)
    metrics.note_check(verdict.status, monotonic() - started)
    if verdict.status == "unavailable":
        return CheckOutcome(verdict, None, 0, lives, draft)

    with locked(user):
        if twin := twins.first():
            return CheckOutcome(twin.verdict, twin, 0, lives_of(user, now), draft, repeat=True)
        attempt = Attempt(
            user=user, lesson_id=lesson.id, created_at=now, language=language, source_digest=source_digest, key=key
        )
        xp = _record(attempt, lesson, files, source, verdict)
        return CheckOutcome(attempt.verdict, attempt, xp, lives if attempt.passed else lives_of(user, now), draft)


def check_from_elsewhere(user: User, lesson: Lesson, source: str, *, language: str, now: datetime) -> CheckOutcome:
    """A Check from the learner's own editor, which may not have seen the draft that it replaces."""
    draft, attempt = current_draft(user, lesson.id), latest_attempt(user, lesson.id)
    checked = (_digest(normalised(source)), attempt.source_digest if attempt else "")
    if draft and _digest(draft.source) not in checked:
        keep_beside_draft(user, lesson.id, replaced=draft.source, rival="", now=now)
    version = draft.version if draft else 0
    return check_attempt(user, lesson, source, language=language, key=NEW_PAGE_KEY, base_version=version, now=now)


def outcome_of_check(user: User, lesson: Lesson, key: str, now: datetime) -> CheckOutcome | None:
    """What came of the learner's latest Check, if it was sent under this key. It is for a reply that was lost."""
    attempt = latest_attempt(user, lesson.id)
    if attempt is None or attempt.key != _stored_key(user, attempt.source_digest, key):
        return None
    return CheckOutcome(attempt.verdict, attempt, 0, lives_of(user, now), None, repeat=True)


def risks_life(user: User, lesson: Lesson) -> bool:
    """Whether a failed Check costs a life, where lives are on. Practice on a lab already passed is free."""
    return lesson.lab and not has_passed(user, lesson.id)


def _record(attempt: Attempt, lesson: Lesson, files: ExerciseFiles, source: str, verdict: Verdict) -> int:
    user, now = attempt.user, attempt.created_at
    attempt.day = day_of(user, now)
    attempt.exercise_digest = files.digest
    attempt.passed, attempt.bonus, attempt.signature = verdict.passed, verdict.bonus, storable(verdict.signature)
    attempt.counts = verdict.counts or verdict.passed
    earlier = attempts_at(user, lesson.id).aggregate(
        passes=Count("pk", filter=Q(passed=True)), counted=Count("pk", filter=Q(counts=True))
    )
    attempt.practice = earlier["passes"] > 0
    if attempt.counts:
        attempt.ordinal = earlier["counted"] + 1
        if lesson.lab and not attempt.passed and not attempt.practice:
            attempt.cost_life = take_life(user, now)
    code, stored_verdict = normalised(source), storable_json(verdict.to_json())
    attempt.size = len(code.encode()) + len(json.dumps(stored_verdict))
    attempt.save()
    AttemptDetail.objects.create(attempt=attempt, source=code, verdict=stored_verdict)
    return reward_pass(attempt) if attempt.passed else 0


def _stored_key(user: User, source_digest: str, key: str) -> str:
    # With the code in it, a key that a stale page uses again for new code is a new request.
    return _digest(f"{user.pk} {source_digest} {key}")[:32]


def _digest(text: str) -> str:
    return hashlib.sha256(storable(text).encode()).hexdigest()
