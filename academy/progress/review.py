"""Review: which question comes back next, and what answering it earns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import chain

from academy.accounts.access import access_to
from academy.accounts.models import User
from academy.content.library import Library
from academy.content.questions import Question
from academy.content.records import Lesson
from academy.progress.answers import AnswerOutcome, record_answer, reward_answer
from academy.progress.cards import card_for, schedule
from academy.progress.lives import lives_of, restore_lives
from academy.progress.models import Answer, ReviewCard
from academy.progress.rewards import Reason, day_of, reward
from academy.progress.storage import locked, storable

_FRESH_IN_MIND = timedelta(minutes=5)


@dataclass(frozen=True)
class ReviewItem:
    lesson: Lesson
    question: Question
    # Sent back with the answer. It is 0 for a question that the learner has never answered.
    turn: int = 0
    missed: bool = False
    due_at: datetime | None = None


@dataclass(frozen=True)
class ReviewQueue:
    # Missed questions first, and then the longest overdue.
    due: tuple[ReviewItem, ...] = ()
    # Soonest first.
    later: tuple[ReviewItem, ...] = ()


def review_queue(user: User, library: Library, *, language: str, now: datetime) -> ReviewQueue:
    """A card whose question is gone, or whose course is closed to the learner, is left out and kept."""
    items = _items(user, library, language, ReviewCard.objects.filter(user=user).order_by("-missed", "due_at", "pk"))
    return ReviewQueue(
        due=tuple(item for item in items if item.due_at and item.due_at <= now),
        later=tuple(item for item in items if item.due_at and item.due_at > now),
    )


def rescue_question(
    user: User, library: Library, lab: Lesson | None, *, language: str, now: datetime
) -> ReviewItem | None:
    """A question to win a life back with. None only when no lesson open to the learner has any.

    It is the one answered longest ago, or else a new one from as near the lab as can be. A question whose answer
    has only just been shown is the last resort.
    """
    cards = ReviewCard.objects.filter(user=user).order_by("reviewed_at", "pk")
    if rested := _items(user, library, language, cards.filter(reviewed_at__lt=now - _FRESH_IN_MIND)):
        return rested[0]
    seen = _items(user, library, language, cards)
    readable = _readable_courses(user, library)
    nearest = [lesson for lesson in library.lessons if lesson.course_id in readable]
    if lab:
        nearest.sort(key=lambda lesson: (lesson.course_id != lab.course_id, lesson.id != lab.id))
    known = {(item.lesson.id, item.question.id) for item in seen}
    new = (
        ReviewItem(lesson, question)
        for lesson in nearest
        for question in lesson.page(language).questions
        if (lesson.id, question.id) not in known
    )
    return next(chain(new, seen), None)


def answer_review(
    user: User,
    lesson: Lesson,
    question: Question,
    answer: Sequence[str],
    *,
    turn: int,
    language: str,
    now: datetime,
    form: str = "",
) -> AnswerOutcome:
    """Mark an answer given in review. A right one pays if it was due, and restores a life to a learner with none.

    `form` names the form that was sent. Once its `turn` is taken, it counts only with a right answer from another form
    than the one that took it. So a replay changes nothing, nor does a wrong answer from an older tab.
    """
    marking, form = question.mark(answer), storable(form or f"turn {turn}")[:32]
    with locked(user):
        card = card_for(user, lesson.id, question.id)
        from_older_form = card and 0 <= turn < card.turn and form != card.last_form
        if card and turn != card.turn and not (from_older_form and marking.correct):
            answers = Answer.objects.filter(user=user, lesson_id=lesson.id, question_id=question.id)
            return AnswerOutcome(marking, earlier=answers.order_by("created_at", "pk").last())
        row = record_answer(
            user, lesson, question, answer, correct=marking.correct, language=language, now=now, in_review=True
        )
        schedule(user, lesson.id, question.id, correct=marking.correct, now=now, form=form)
        outcome = reward_answer(row, lesson, marking)
        if not marking.correct:
            return outcome
        if card and card.due_at <= now:
            day = day_of(user, now)
            xp = reward(user, lesson.id, [Reason.REVIEW], item=f"{question.id} {day}", day=day, now=now)
            outcome = replace(outcome, xp=outcome.xp + xp)
        if lives_of(user, now).empty:
            restore_lives(user, 1)
            outcome = replace(outcome, life_restored=True)
        return outcome


def _items(user: User, library: Library, language: str, cards: Iterable[ReviewCard]) -> list[ReviewItem]:
    readable = _readable_courses(user, library)
    return [
        ReviewItem(lesson, question, card.turn, card.missed, card.due_at)
        for card in cards
        if (lesson := library.listed(card.lesson_id)) and lesson.course_id in readable
        for question in lesson.page(language).questions
        if question.id == card.question_id
    ]


def _readable_courses(user: User, library: Library) -> set[str]:
    return {course.id for course in library.courses if access_to(user, course).read}
