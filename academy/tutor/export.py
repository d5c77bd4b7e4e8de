"""The tutor's part of a learner's data export."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from academy.accounts.models import User
from academy.tutor.models import Turn


def export_conversations(user: User, collect: Callable[[Iterator[Any]], Iterable[Any]] = list) -> Iterable[Any]:
    """One entry per lesson, ready for JSON. With `collect=iter`, each is read as it is needed."""
    return collect(_conversations(user))


def _conversations(user: User) -> Iterator[dict[str, Any]]:
    turns = Turn.objects.filter(user=user).order_by("lesson_id", "asked_at", "pk").iterator(chunk_size=100)
    for lesson_id, conversation in groupby(turns, key=lambda turn: turn.lesson_id):
        yield {"lesson": lesson_id, "turns": [_export_turn(turn) for turn in conversation]}


def _export_turn(turn: Turn) -> dict[str, Any]:
    return {
        "asked_at": turn.asked_at.isoformat(),
        "kind": turn.kind,
        "language": turn.language,
        "question": turn.question,
        "answer": turn.answer,
        "model": turn.model or None,
        "status": turn.status,
    }
