"""Everything that is stored about a learner's progress, for them to take away."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import Any

from django.db.models import F, QuerySet

from academy.accounts.models import User
from academy.progress.models import LifeMeter, ReplacedDraft, RivalDraft
from academy.progress.standing import xp_by_day

# Few, since a row may hold a long program.
_ROWS_AT_ONCE = 20


def export_progress(user: User, collect: Callable[[Iterator[Any]], Iterable[Any]] = list) -> dict[str, Any]:
    """Plain JSON values, with dates and times in ISO 8601. With `collect=iter`, rows are read as they are needed."""
    attempts = user.attempts.order_by("created_at", "pk").values(
        *("lesson_id", "created_at", "day", "language", "passed", "bonus", "counts", "cost_life", "regraded_at"),
        source=F("detail__source"),
        verdict=F("detail__verdict"),
    )
    answers = user.answers.order_by("created_at", "pk").values(
        "lesson_id", "question_id", "created_at", "language", "chosen", "correct", "first", "in_review", "set_aside"
    )
    cards = user.review_cards.order_by("due_at").values(
        "lesson_id", "question_id", "due_at", "reviewed_at", "missed", "stability", "difficulty"
    )
    rivals = RivalDraft.objects.filter(draft__user=user).order_by("updated_at")
    replaced = ReplacedDraft.objects.filter(draft__user=user).order_by("pk")
    tables: dict[str, QuerySet[Any, Any]] = {
        "completions": user.completions.order_by("created_at").values("lesson_id", "created_at"),
        "attempts": attempts,
        "answers": answers,
        "drafts": user.drafts.order_by("updated_at").values("lesson_id", "source", "updated_at"),
        "rival_drafts": rivals.values("source", "updated_at", lesson_id=F("draft__lesson_id")),
        "replaced_drafts": replaced.values("source", "replaced_at", lesson_id=F("draft__lesson_id")),
        "xp_awards": user.xp_awards.order_by("pk").values("lesson_id", "reason", "item", "amount", "day", "created_at"),
        "activity_days": user.activity_days.order_by("day").values("day", "time_zone", "goal_met"),
        "review_cards": cards,
        "lives": LifeMeter.objects.filter(user=user).values("full_at"),
        "hints": user.hint_uses.order_by("created_at").values("lesson_id", "number", "created_at"),
        "solutions_revealed": user.reveals.order_by("created_at").values("lesson_id", "created_at"),
        "problem_reports": user.problem_reports.order_by("created_at").values(
            "lesson_id", "language", "message", "source", "created_at", "resolved_at"
        ),
    }
    return {"xp": sum(xp_by_day(user).values())} | {name: collect(_plain(rows)) for name, rows in tables.items()}


def _plain(rows: QuerySet[Any, Any]) -> Iterator[dict[str, Any]]:
    for row in rows.iterator(chunk_size=_ROWS_AT_ONCE):
        yield {name: value.isoformat() if isinstance(value, date) else value for name, value in row.items()}
