"""The periodic work on accounts and cohorts' records."""

from datetime import datetime

from django.conf import settings

from academy.accounts.assignments import follow_courses
from academy.accounts.guests import prune_guests
from academy.accounts.retention import prune_accounts
from academy.content.library import current_library
from academy.site.background import periodic


@periodic()
def keep_assignments_current(*, now: datetime) -> None:
    follow_courses(current_library(), now=now)


@periodic(minute="40", hour="3")
def delete_idle_people(*, now: datetime) -> None:
    """Only on a site that has chosen a period for accounts. Others run `academy prune_guests` when they wish."""
    if settings.ACCOUNT_IDLE_DAYS:
        prune_accounts(days=settings.ACCOUNT_IDLE_DAYS, now=now)
        prune_guests(days=settings.GUEST_IDLE_DAYS, now=now)
