"""The FSRS schedule of each question that a learner has answered."""

from datetime import UTC, datetime

from fsrs import Card, Rating, Scheduler, State

from academy.accounts.models import User
from academy.progress.models import ReviewCard

# The lesson is the learning step, so a right answer goes straight to intervals of days.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), maximum_interval=365, enable_fuzzing=False)


def card_for(user: User, lesson_id: str, question_id: str) -> ReviewCard | None:
    return ReviewCard.objects.filter(user=user, lesson_id=lesson_id, question_id=question_id).first()


def schedule(user: User, lesson_id: str, question_id: str, *, correct: bool, now: datetime, form: str = "") -> None:
    """Tell FSRS of an answer. The caller holds the learner's lock."""
    now = now.astimezone(UTC)
    row = card_for(user, lesson_id, question_id)
    if row is None:
        row = ReviewCard(user=user, lesson_id=lesson_id, question_id=question_id, turn=0)
        card = Card(card_id=0, due=now)
    else:
        card = Card(row.pk, State(row.state), row.step, row.stability, row.difficulty, row.due_at, row.reviewed_at)
    card, _ = _SCHEDULER.review_card(card, Rating.Good if correct else Rating.Again, now)
    row.state, row.step, row.stability, row.difficulty = card.state.value, card.step, card.stability, card.difficulty
    # A missed question stays due, at the back of the missed ones, until it is answered rightly.
    row.due_at = card.due if correct else now
    row.reviewed_at, row.missed, row.turn = now, not correct, row.turn + 1
    row.last_form = form
    row.save()
