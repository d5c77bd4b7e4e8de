"""A learner's past attempts."""

from django.db.models import QuerySet

from academy.accounts.models import User
from academy.progress.models import Attempt


def attempts_at(user: User, lesson_id: str) -> QuerySet[Attempt]:
    """Newest first. Add `select_related("detail")` to read their code or verdicts."""
    return Attempt.objects.filter(user=user, lesson_id=lesson_id).order_by("-created_at", "-pk")


def latest_attempt(user: User, lesson_id: str) -> Attempt | None:
    return attempts_at(user, lesson_id).select_related("detail").first()


def has_passed(user: User, lesson_id: str) -> bool:
    return attempts_at(user, lesson_id).filter(passed=True).exists()


def failing_scenario_ids(signature: str) -> list[str]:
    """The scenarios that an attempt with this signature failed. There are none when the program itself was at fault."""
    return [part.partition(":")[0] for part in signature.split() if ":" in part]


def renumber_attempts(user: User, lesson_id: str) -> None:
    """Make `ordinal` and `practice` true again after a merge or a regrade has changed the past."""
    attempts = list(attempts_at(user, lesson_id).reverse())
    counted, passed = 0, False
    for attempt in attempts:
        counted += attempt.counts
        attempt.ordinal = counted if attempt.counts else None
        attempt.practice = passed
        passed = passed or attempt.passed
    Attempt.objects.bulk_update(attempts, ["ordinal", "practice"], batch_size=200)
