"""Lives. One timestamp holds their whole state, so they come back with no scheduled job."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings

from academy.accounts.access import lives_enabled_for
from academy.accounts.models import User
from academy.progress.models import LifeMeter

MAX_LIVES = 5
REFILL = timedelta(minutes=30)


@dataclass(frozen=True)
class Lives:
    enabled: bool
    count: int = MAX_LIVES
    # When the next one comes back, and the whole minutes until then. None and 0 when none is missing.
    next_at: datetime | None = None
    wait_minutes: int = 0
    maximum: int = MAX_LIVES

    @property
    def empty(self) -> bool:
        return self.enabled and self.count == 0


class NoLivesError(Exception):
    def __init__(self, lives: Lives) -> None:
        super().__init__(f"No lives are left until {lives.next_at}.")
        self.lives = lives


def lives_apply_to(user: User) -> bool:
    return bool(settings.LIVES_ENABLED) and lives_enabled_for(user)


def lives_at(full_at: datetime | None, now: datetime) -> Lives:
    if full_at is None or full_at <= now:
        return Lives(enabled=True)
    missing = min(math.ceil((full_at - now) / REFILL), MAX_LIVES)
    next_at = full_at - REFILL * (missing - 1)
    return Lives(True, MAX_LIVES - missing, next_at, math.ceil((next_at - now) / timedelta(minutes=1)))


def lives_of(user: User, now: datetime) -> Lives:
    return lives_at(_full_at(user), now) if lives_apply_to(user) else Lives(enabled=False)


def take_life(user: User, now: datetime) -> bool:
    """Take a life if there is one to take. The caller holds the learner's lock."""
    lives = lives_of(user, now)
    if not lives.enabled or lives.empty:
        return False
    LifeMeter.objects.update_or_create(user=user, defaults={"full_at": max(_full_at(user) or now, now) + REFILL})
    return True


def restore_lives(user: User, count: int) -> None:
    """Give lives back, up to the maximum. The caller holds the learner's lock."""
    if full_at := _full_at(user):
        LifeMeter.objects.filter(user=user).update(full_at=full_at - REFILL * count)


def _full_at(user: User) -> datetime | None:
    return LifeMeter.objects.filter(user=user).values_list("full_at", flat=True).first()
