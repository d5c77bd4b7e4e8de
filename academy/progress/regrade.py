"""What a changed exercise makes of past attempts, and granting what learners missed. No pass is ever taken away."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.db import IntegrityError, transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet, Subquery

from academy.accounts.models import User
from academy.content.records import ExerciseFiles, Lesson
from academy.progress import grader
from academy.progress.attempts import attempts_at, renumber_attempts
from academy.progress.lives import restore_lives
from academy.progress.models import Attempt, AttemptDetail, RegradedSource
from academy.progress.rewards import reward_pass
from academy.progress.storage import LearnerGoneError, locked, storable_json


@dataclass(frozen=True)
class Grant:
    """What one learner missed."""

    user: User
    # Failed attempts that pass now.
    passes: int
    # Whether the learner had no pass before.
    newly_passed: bool
    xp: int
    streak_days: int
    lives: int


@dataclass(frozen=True)
class Regrade:
    lesson: Lesson
    applied: bool
    # The attempts looked at: those made against another version of the exercise, unless all were asked for.
    attempts: int = 0
    # Distinct sources among them that have no verdict yet, because of `limit` or a fault of ours.
    pending: int = 0
    # Why grading stopped short, if the fault was ours.
    error: str = ""
    # Passes that the exercise would now fail. They stand.
    passes_kept: int = 0
    grants: tuple[Grant, ...] = ()
    # Learners who are owed something too, and were left out because of `most_learners`.
    learners_left: int = 0

    @property
    def passes(self) -> int:
        return sum(grant.passes for grant in self.grants)

    @property
    def xp(self) -> int:
        return sum(grant.xp for grant in self.grants)

    @property
    def streak_days(self) -> int:
        return sum(grant.streak_days for grant in self.grants)

    @property
    def lives(self) -> int:
        return sum(grant.lives for grant in self.grants)


def _regrade(
    lesson: Lesson,
    *,
    apply: bool,
    now: datetime,
    every_version: bool = False,
    limit: int | None = None,
    most_learners: int | None = None,
    language: str = "en",
    progress: Callable[[int, int], None] | None = None,
) -> Regrade:
    """Work out missed passes, XP and streak days, dated when they were earned, and lives to refund.

    `every_version` takes in the attempts at the exercise as it is today, for when the fault was in the grader.
    At most `limit` sources are graded. Verdicts are kept, so the next call goes on where this one stopped.
    At most `most_learners` get their grant, and the next call goes on to the rest.
    `progress` is told how many sources are done, and of how many.
    """
    files = lesson.exercise
    if files is None:
        return Regrade(lesson, apply)
    past = Attempt.objects.filter(lesson_id=lesson.id)
    if not every_version:
        past = past.exclude(exercise_digest=files.digest)
    result = RegradedSource.objects.filter(
        exercise_digest=grader.edition(files), source_digest=OuterRef("source_digest")
    )
    ungraded = past.exclude(Exists(result))
    error = _grade_sources(files, ungraded, limit, language, progress)

    missed = past.filter(
        Q(Exists(result.filter(passed=True)), passed=False) | Q(Exists(result.filter(bonus=True)), bonus=False)
    )
    # Which attempt was the first pass cannot be told until all of a learner's have their verdicts.
    owed = User.objects.filter(pk__in=missed.values("user")).exclude(pk__in=ungraded.values("user")).order_by("pk")
    missed_ids = missed.annotate(result_id=Subquery(result.values("pk"))).values_list("pk", "result_id")
    everyone, grants = list(owed), []
    served = everyone[:most_learners]
    for user in served:
        try:
            with locked(user):
                if results := dict(missed_ids.filter(user=user)):
                    grants.append(_grant(user, lesson, results, now))
                # A preview is the real thing undone, so the two cannot disagree.
                transaction.set_rollback(not apply)
        except LearnerGoneError:
            continue
    return Regrade(
        lesson,
        apply,
        attempts=past.count(),
        pending=ungraded.values("source_digest").distinct().count(),
        error=error,
        passes_kept=past.filter(Exists(result.filter(passed=False)), passed=True).count(),
        grants=tuple(grants),
        learners_left=len(everyone) - len(served),
    )


# The first changes nobody's progress. The second grants what the first showed, and is safe to repeat.
preview_regrade = partial(_regrade, apply=False)
apply_regrade = partial(_regrade, apply=True)


def _grade_sources(
    files: ExerciseFiles,
    attempts: QuerySet[Attempt],
    limit: int | None,
    language: str,
    progress: Callable[[int, int], None] | None,
) -> str:
    """Grade each distinct source once. Return why that stopped short, if the fault was ours."""
    examples = list(attempts.values_list("source_digest").annotate(example=Min("pk")).order_by("example")[:limit])
    for done, (source_digest, attempt_id) in enumerate(examples, start=1):
        source = AttemptDetail.objects.filter(pk=attempt_id).values_list("source", flat=True).first()
        if source is None:
            continue
        verdict = grader.grade(files, source)
        if verdict.status == "unavailable":
            return verdict.fault.message.to(language) if verdict.fault else verdict.status
        try:
            with transaction.atomic():
                RegradedSource.objects.create(
                    attempt_id=attempt_id,
                    exercise_digest=grader.edition(files),
                    source_digest=source_digest,
                    passed=verdict.passed,
                    bonus=verdict.bonus,
                    verdict=storable_json(verdict.to_json()),
                )
        except IntegrityError:
            # Another regrade got there first, or the learner has just deleted their account.
            continue
        if progress:
            progress(done, len(examples))
    return ""


def _grant(user: User, lesson: Lesson, results: dict[int, int], now: datetime) -> Grant:
    """`results` maps each of the learner's attempts that does better now to its RegradedSource."""
    attempts = attempts_at(user, lesson.id)
    passes_before, days_before = attempts.filter(passed=True).count(), user.activity_days.count()
    for attempt_id, result_id in results.items():
        result = RegradedSource.objects.get(pk=result_id)
        attempts.filter(pk=attempt_id).update(
            passed=True, bonus=result.bonus, counts=True, signature="", regraded_at=now
        )
        detail = AttemptDetail.objects.get(pk=attempt_id)
        detail.original_verdict, detail.verdict = detail.original_verdict or detail.verdict, result.verdict
        detail.save()
    renumber_attempts(user, lesson.id)

    # Had the attempt passed, the failures after it would have been practice, which is free.
    lives = attempts.filter(Q(passed=True) | Q(practice=True), cost_life=True).update(cost_life=False)
    restore_lives(user, lives)
    xp = sum(reward_pass(attempt) for attempt in attempts.filter(pk__in=results).reverse())
    return Grant(
        user,
        passes=attempts.filter(passed=True).count() - passes_before,
        newly_passed=passes_before == 0,
        xp=xp,
        streak_days=user.activity_days.count() - days_before,
        lives=lives,
    )
