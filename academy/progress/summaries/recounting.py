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
    done = 0
    while waiting := list(Uncounted.objects.order_by("pk").values_list("pk", flat=True)[:_BATCH]):
        if done:
            time.sleep(_PAUSE_SECONDS)
        if progress:
            progress(Uncounted.objects.count())
        _count(waiting)
        done += len(waiting)
    return done


@transaction.atomic
def _count(user_ids: list[int]) -> None:
    """Entering a fact twice changes nothing, so another process may be counting the same people."""
    held = list(User.objects.select_for_update().filter(pk__in=user_ids).order_by("pk").values_list("pk", flat=True))
    LatestWork.objects.filter(user__in=held).delete()
    LatestStreak.objects.filter(user__in=held).delete()
    store_change(Summary(), summary_of(held))
    # Even if they had nothing to enter, so that this cannot deadlock with the start of another recount.
    hold_sets()
    Uncounted.objects.filter(pk__in=user_ids).delete()
