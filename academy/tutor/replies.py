"""Answers a turn: through the model when it can, and without it when it cannot.

Each action is a generator that yields the turn whenever it is worth showing again. None holds a transaction while it
waits, and closing one at any point frees its stream and keeps what was said.
"""

import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from datetime import datetime

from django.conf import settings

from academy.content.records import Lesson
from academy.grading.lookup import exercise_of
from academy.progress.attempts import latest_attempt
from academy.progress.hints import take_hint
from academy.progress.storage import storable
from academy.tutor import builtin, rubric
from academy.tutor.client import ModelError
from academy.tutor.endpoint import Endpoint, current_endpoint
from academy.tutor.limits import use_of_model
from academy.tutor.models import Turn
from academy.tutor.prompt import tutor_messages
from academy.tutor.situation import Situation, situation_of, with_run
from academy.tutor.spoilers import withhold_code
from academy.tutor.streaming import stream_reply

Updates = Generator[Turn, None, None]

_UPDATE_SECONDS = 0.15
_FOLLOW_SECONDS = 10


class _StoppedError(Exception):
    """The learner pressed Stop, or cleared the conversation."""


def situation_for(turn: Turn, lesson: Lesson, *, source: str | None) -> Situation:
    """What the reply will go by. It may run the code, so it comes before the stream, when a refusal is possible."""
    situation = situation_of(turn.user, lesson, language=turn.language, source=source)
    needs_a_run = current_endpoint() or builtin.needs_a_run(turn.question, situation)
    return with_run(turn.user, situation) if needs_a_run else situation


def answer_turn(turn: Turn, situation: Situation, *, now: datetime) -> Updates:
    with _recorded(turn):
        yield turn
        endpoint = current_endpoint()
        _raise_if_stopped(turn)
        if endpoint:
            try:
                yield from _answer_by_model(turn, situation, endpoint, now)
            except ModelError as error:
                turn.model, turn.notice = "", error.notice
        if not turn.model:
            reply = builtin.answer(turn.question, situation)
            turn.answer = reply.markdown
            if reply.gives_hint:
                take_hint(turn.user, situation.lesson, now=now, number=situation.hints_taken + 1)
    yield turn


def follow_turn(turn: Turn) -> Updates:
    """The reply that another request has written, or is writing."""
    yield turn
    deadline = time.monotonic() + _FOLLOW_SECONDS
    while turn.status == Turn.Status.PENDING and time.monotonic() < deadline:
        time.sleep(_UPDATE_SECONDS)
        if (stored := Turn.objects.filter(pk=turn.pk).first()) is None:
            return
        turn = stored
        yield turn


def criteria_of(lesson: Lesson, language: str) -> rubric.Criteria:
    """What a model can review in this lesson. It is empty without a rubric, and without a model."""
    exercise = exercise_of(lesson) if current_endpoint() else None
    return {each.id: each.criterion.to(language) for each in exercise.rubric} if exercise else {}


def review_turn(turn: Turn, lesson: Lesson, *, now: datetime) -> Updates:
    """Review the code of the learner's last Check. The caller has made sure of a rubric, a model and a Check."""
    with _recorded(turn):
        yield turn
        endpoint, attempt = current_endpoint(), latest_attempt(turn.user, lesson.id)
        criteria = criteria_of(lesson, turn.language)
        if endpoint and attempt:
            situation = Situation(lesson, turn.language, source=attempt.source)
            try:
                yield from _review_by_model(turn, criteria, situation, endpoint, now)
            except ModelError as error:
                turn.notice = error.notice
        if not turn.model:
            turn.answer = rubric.checklist_markdown(criteria)
    yield turn


def guarded(reply: str, situation: Situation, *, finished: bool = True) -> str:
    """A model's reply as the learner may see it."""
    if situation.lesson.exercise is None or situation.solved:
        return reply
    return withhold_code(reply, source=situation.source, finished=finished)


def _answer_by_model(turn: Turn, situation: Situation, endpoint: Endpoint, now: datetime) -> Updates:
    messages = tutor_messages(turn.question, situation, situation.earlier[::-1], budget=settings.LLM_PROMPT_CHARS)
    reply = ""
    with use_of_model(turn.user, now), closing(stream_reply(endpoint, messages)) as growing:
        turn.model = endpoint.model[:200]
        for reply in _now_and_then(growing, turn):
            turn.answer = guarded(reply, situation, finished=False)
            yield turn
    turn.answer = guarded(reply, situation)


def _review_by_model(
    turn: Turn, criteria: rubric.Criteria, situation: Situation, endpoint: Endpoint, now: datetime
) -> Updates:
    messages = rubric.review_messages(criteria, situation, budget=settings.LLM_PROMPT_CHARS)
    schema = rubric.review_schema(criteria)
    reply = ""
    with use_of_model(turn.user, now), closing(stream_reply(endpoint, messages, schema=schema)) as growing:
        for so_far in _now_and_then(growing, turn):
            reply = so_far
            yield turn
        opinions = rubric.parse_review(reply, criteria)
    turn.model, turn.answer = endpoint.model[:200], rubric.opinions_markdown(opinions)


def _now_and_then(growing: Iterator[str], turn: Turn) -> Iterator[str]:
    """The reply so far, a few times a second and at the end."""
    text, due = "", 0.0
    for text in growing:
        if time.monotonic() >= due:
            _raise_if_stopped(turn)
            yield text
            due = time.monotonic() + _UPDATE_SECONDS
    yield text


def _raise_if_stopped(turn: Turn) -> None:
    if not Turn.objects.filter(pk=turn.pk, status=Turn.Status.PENDING).exists():
        raise _StoppedError


@contextmanager
def _recorded(turn: Turn) -> Iterator[None]:
    """Store the turn however its reply ends. A browser that goes away counts as Stop."""
    status = Turn.Status.STOPPED
    try:
        yield
        status = Turn.Status.ANSWERED
    except _StoppedError:
        pass
    finally:
        turn.status, turn.answer = status, storable(turn.answer)
        # An update, not a save: meanwhile the turn may have been cleared, or moved to the account of a guest.
        fields = {name: getattr(turn, name) for name in ("status", "answer", "model", "notice")}
        Turn.objects.filter(pk=turn.pk).update(**fields)
