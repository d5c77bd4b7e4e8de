"""Answering a lesson's quick checks, and completing a lesson that has no exercise."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from academy.accounts.models import User
from academy.content.questions import InvalidAnswerError, Marking, Question
from academy.content.records import Lesson
from academy.progress.cards import schedule
from academy.progress.models import Answer
from academy.progress.quotas import require_room_for_answer
from academy.progress.rewards import Reason, complete, day_of, reward, xp_paid_at
from academy.progress.storage import locked, storable

_MAX_GAP_CHARACTERS = 500


@dataclass(frozen=True)
class AnswerOutcome:
    marking: Marking
    xp: int = 0
    # Whether this answer is the one that completed the lesson.
    completed: bool = False
    life_restored: bool = False
    # Set when nothing was stored, because this earlier answer stands.
    earlier: Answer | None = None

    def xp_shown(self) -> int:
        """What the answer earned, whether this request paid it or the one that it repeats."""
        if self.earlier and self.earlier.correct and self.marking.correct:
            return self.xp + xp_paid_at(self.earlier.user, self.earlier.lesson_id, self.earlier.created_at)
        return self.xp


class NotReadableError(ValueError):
    """The lesson is completed by its exercise or its questions, and cannot simply be marked as read."""


def answer_question(
    user: User, lesson: Lesson, question: Question, answer: Sequence[str], *, language: str, now: datetime
) -> AnswerOutcome:
    """Mark and record an answer given in the lesson. Raises InvalidAnswerError, having stored nothing."""
    marking = question.mark(answer)
    with locked(user):
        shown = _lesson_answers(user, lesson).filter(question_id=question.id).last()
        # A question that is answered rightly is closed, whatever an older tab sends.
        if shown and (_is_right(question, shown.chosen) or tuple(shown.chosen) == _chosen(question, answer)):
            marking = question.mark(shown.chosen)
            # The lesson may have lost its other questions since then.
            xp = complete_by_questions(user, lesson, language=language, now=now) if marking.correct else 0
            return AnswerOutcome(marking, xp, completed=xp > 0, earlier=shown)
        row = record_answer(user, lesson, question, answer, correct=marking.correct, language=language, now=now)
        # Trying again straight after reading the explanation says nothing of memory.
        if row.first:
            schedule(user, lesson.id, question.id, correct=marking.correct, now=now)
        return reward_answer(row, lesson, marking)


def latest_answers(user: User, lesson: Lesson) -> dict[str, tuple[str, ...]]:
    """By question id, the learner's last right answer in the lesson itself, or else their last one."""
    answers = _lesson_answers(user, lesson).values_list("question_id", "chosen")
    return {question_id: tuple(chosen) for question_id, chosen in answers}


def mark_read(user: User, lesson: Lesson, *, language: str, now: datetime) -> int:
    """Complete a lesson that has nothing to pass or answer, and return the XP paid."""
    with locked(user):
        if not _nothing_left(user, lesson, language):
            raise NotReadableError
        return complete_by_questions(user, lesson, language=language, now=now)


def record_answer(
    user: User,
    lesson: Lesson,
    question: Question,
    answer: Sequence[str],
    *,
    correct: bool,
    language: str,
    now: datetime,
    in_review: bool = False,
) -> Answer:
    """The caller holds the learner's lock, here and in the two functions below."""
    require_room_for_answer(user)
    return Answer.objects.create(
        user=user,
        lesson_id=lesson.id,
        question_id=question.id,
        chosen=list(_chosen(question, answer)),
        correct=correct,
        first=not Answer.objects.filter(user=user, lesson_id=lesson.id, question_id=question.id).exists(),
        in_review=in_review,
        language=language,
        created_at=now,
    )


def reward_answer(answer: Answer, lesson: Lesson, marking: Marking) -> AnswerOutcome:
    if not answer.correct:
        return AnswerOutcome(marking)
    user, now = answer.user, answer.created_at
    reasons = [Reason.ANSWER, Reason.FIRST_ANSWER] if answer.first else [Reason.ANSWER]
    xp = reward(user, lesson.id, reasons, item=answer.question_id, day=day_of(user, now), now=now)
    lesson_xp = complete_by_questions(user, lesson, language=answer.language, now=now)
    return AnswerOutcome(marking, xp + lesson_xp, completed=lesson_xp > 0)


def complete_by_questions(user: User, lesson: Lesson, *, language: str, now: datetime) -> int:
    """Complete the lesson if it has no exercise and each question has had a right answer. Return the XP paid."""
    if _nothing_left(user, lesson, language) and complete(user, lesson.id, now):
        return reward(user, lesson.id, [Reason.LESSON], day=day_of(user, now), now=now)
    return 0


def _lesson_answers(user: User, lesson: Lesson) -> QuerySet[Answer]:
    # Right ones last, since a merge can put a guest's wrong answer after the account's right one.
    answers = Answer.objects.filter(user=user, lesson_id=lesson.id, in_review=False, set_aside=False)
    return answers.order_by("correct", "created_at", "pk")


def _is_right(question: Question, chosen: Sequence[str]) -> bool:
    """By today's wording of the question, which may have been edited since."""
    try:
        return question.mark(chosen).correct
    except InvalidAnswerError:
        return False


def _nothing_left(user: User, lesson: Lesson, language: str) -> bool:
    if lesson.exercise is not None:
        return False
    right = Answer.objects.filter(user=user, lesson_id=lesson.id, correct=True).values_list("question_id", flat=True)
    return {question.id for question in lesson.page(language).questions} <= set(right)


def _chosen(question: Question, answer: Sequence[str]) -> tuple[str, ...]:
    values = [storable(value.strip())[:_MAX_GAP_CHARACTERS] for value in answer]
    # Options are shuffled, so the order in which several were ticked means nothing.
    return tuple(sorted(values) if question.kind == "several" else values)
