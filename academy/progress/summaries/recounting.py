"""Making the summaries from scratch: after an upgrade, or when work was changed behind the actions' back."""

import time
from collections.abc import Callable

from django.db import transaction

from academy.accounts.models import User
from academy.progress.models import LatestStreak, LatestWork, LearnerSet, Uncounted
from academy.progress.summaries.keeping import store_change
from academy.progress.summaries.reading import Summary, summary_of
from academy.progress.summaries.sets import hold_sets

# Few enough that nobody's Check waits long for the database.
_BATCH = 200
# SQLite keeps no queue: a waiting writer only tries again every tenth of a second.
_PAUSE_SECONDS = 0.15


@transaction.atomic
def start_recount() -> None:
    """Forget every set, and leave everyone to `catch_up`. People can go on working meanwhile."""
    hold_sets()
    LearnerSet.objects.all().delete()
    everyone = User.objects.values_list("pk", flat=True)
    Uncounted.objects.bulk_create((Uncounted(user_id=pk) for pk in everyone), ignore_conflicts=True)


def catch_up(progress: Callable[[int], None] | None = None) -> int:
    """Enter the work of whoever is Uncounted, usually nobody, and say how many. `progress` hears how many remain."""
    total = left = Uncounted.objects.count()
    while left:
        if progress:
            progress(left)
        if left := count_some():
            time.sleep(_PAUSE_SECONDS)
    return total


def count_some() -> int:
    """One step of `catch_up`, short enough for a request. Returns how many people are still Uncounted."""
    waiting = list(Uncounted.objects.order_by("pk").values_list("pk", flat=True)[:_BATCH])
    if not waiting:
        return 0
    _count(waiting)
    return Uncounted.objects.count()


@transaction.atomic
def _count(user_ids: list[int]) -> None:
    """Entering a fact twice changes nothing, so another process may be counting the same people."""
    # A full lock would also stop rows that refer to them, which a roster's import adds in another order.
    users = User.objects.select_for_update(no_key=True).filter(pk__in=user_ids).order_by("pk")
    held = list(users.values_list("pk", flat=True))
    LatestWork.objects.filter(user__in=held).delete()
    LatestStreak.objects.filter(user__in=held).delete()
    store_change(Summary(), summary_of(held))
    # Even if they had nothing to enter, so that this cannot deadlock with the start of another recount.
    hold_sets()
    Uncounted.objects.filter(pk__in=user_ids).delete()
