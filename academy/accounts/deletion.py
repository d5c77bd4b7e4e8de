"""Deleting many accounts while other people go on working."""

import time

from django.db import transaction
from django.db.models import QuerySet

from academy.accounts.grants import keep_an_admin
from academy.accounts.models import User

_BATCH = 50
# SQLite keeps no queue: a waiting writer only tries again every tenth of a second.
_PAUSE_SECONDS = 0.15


def delete_users(users: QuerySet[User]) -> int:
    """Delete them with all their work, a few at a time, and say how many. Whoever stops matching meanwhile stays."""
    ids = list(users.values_list("pk", flat=True))
    deleted = 0
    for start in range(0, len(ids), _BATCH):
        if start:
            time.sleep(_PAUSE_SECONDS)
        with transaction.atomic():
            batch = ids[start : start + _BATCH]
            keep_an_admin(batch)
            # All of their locks first, as any action takes them, so that one who is working now causes no deadlock.
            held = users.filter(pk__in=batch).select_for_update().order_by("pk")
            _, counts = User.objects.filter(pk__in=list(held.values_list("pk", flat=True))).delete()
        deleted += counts.get(User._meta.label, 0)
    return deleted
