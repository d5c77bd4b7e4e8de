from contextlib import AbstractContextManager

from academy.accounts.models import User
from academy.progress.storage import locked


def summarised(*users: User, lesson_id: str | None = None) -> AbstractContextManager[None]:
    """Another name for `locked`, for code written against release 1.0.0. `lesson_id` is ignored."""
    return locked(*users)
