"""A learner's conversation about a lesson: starting a turn, stopping it, and reading them back."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from academy.accounts.models import User
from academy.content.records import Lesson
from academy.progress.storage import locked, storable
from academy.site import metrics, ratelimit
from academy.tutor.models import Turn

MAX_QUESTION_CHARS = 2_000
QUESTIONS_PER_MINUTE = 20
# The oldest turns of a longer conversation are deleted.
MAX_TURNS = 100


class InvalidQuestionError(ValueError):
    """The message tells the learner what to change."""


class TooManyQuestionsError(Exception):
    """More questions in a minute than anybody could read the answers to."""


class AlreadyAskedError(Exception):
    def __init__(self, turn: Turn) -> None:
        super().__init__(f"This request made turn {turn.pk}.")
        self.turn = turn


def turns_of(user: User, lesson_id: str) -> QuerySet[Turn]:
    """Oldest first."""
    return Turn.objects.filter(user=user, lesson_id=lesson_id).order_by("asked_at", "pk")


def clean_question(text: str) -> str:
    question = storable(text).replace("\r\n", "\n").strip()
    if not question:
        raise InvalidQuestionError(_("Type a question first."))
    if len(question) > MAX_QUESTION_CHARS:
        message = _("A question can have %(most)s characters, and this one has %(length)s. Leave your code out.")
        raise InvalidQuestionError(message % {"most": MAX_QUESTION_CHARS, "length": len(question)})
    return question


def start_turn(
    user: User,
    lesson: Lesson,
    question: str,
    *,
    language: str,
    now: datetime,
    kind: Turn.Kind = Turn.Kind.QUESTION,
    key: str = "",
) -> Turn:
    """Raises AlreadyAskedError if `key` has a turn, unless that one's reply was cut short. It is then begun again."""
    with locked(user):
        if key and (earlier := turns_of(user, lesson.id).filter(key=key).first()):
            if earlier.status != Turn.Status.STOPPED:
                raise AlreadyAskedError(earlier)
            earlier.delete()
        if not ratelimit.allow(f"tutor:questions:{user.pk}", limit=QUESTIONS_PER_MINUTE, per_seconds=60):
            raise TooManyQuestionsError
        turn = Turn.objects.create(
            user=user, lesson_id=lesson.id, language=language, kind=kind, question=question, asked_at=now, key=key
        )
        metrics.note_question(kind)
        if oldest := list(turns_of(user, lesson.id).reverse().values_list("pk", flat=True)[MAX_TURNS:]):
            Turn.objects.filter(pk__in=oldest).delete()
        return turn


def stop_turns(user: User, lesson_id: str) -> None:
    """Whichever node is streaming the reply sees this, and hangs up on the model."""
    turns_of(user, lesson_id).filter(status=Turn.Status.PENDING).update(status=Turn.Status.STOPPED)


def clear_conversation(user: User, lesson_id: str, *, last_seen: int | None = None) -> None:
    """With `last_seen`, the id of the last turn that the page showed, later turns stay."""
    turns = turns_of(user, lesson_id)
    (turns if last_seen is None else turns.filter(pk__lte=last_seen)).delete()
