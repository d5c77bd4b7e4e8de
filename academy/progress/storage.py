"""What every write of a learner's work needs: a lock, and text that any database accepts."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction

from academy.accounts.models import User

# PostgreSQL refuses NUL, and UTF-8 cannot hold a lone surrogate.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class LearnerGoneError(PermissionDenied):
    """The learner was merged into an account, or deleted, while the request was under way."""


@contextmanager
def locked(*users: User) -> Iterator[None]:
    """A transaction in which nobody else, on any node, changes these learners' progress.

    SQLite has no row locks, but its IMMEDIATE transactions already run one at a time.
    """
    ids = {user.pk for user in users}
    with transaction.atomic():
        # Always in the same order, so that two merges cannot deadlock.
        rows = User.objects.select_for_update().filter(pk__in=ids).order_by("pk").values_list("pk", flat=True)
        if len(rows) != len(ids):
            raise LearnerGoneError
        yield


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def storable_json(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {key: storable_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable_json(item) for item in value]
    return value
