"""Sends a reply to the browser as it grows, as server-sent events."""

import json
from collections.abc import Iterator
from contextlib import closing

from django.http import HttpRequest, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils import translation

from academy.content.records import Lesson
from academy.learn.tutoring.panel import hints_context
from academy.progress.hints import hints_taken
from academy.tutor.models import Turn
from academy.tutor.replies import Updates

_CONTENT_TYPE = "text/event-stream"


def wants_events(request: HttpRequest) -> bool:
    return _CONTENT_TYPE in request.headers.get("Accept", "")


def event_response(updates: Updates, lesson: Lesson) -> StreamingHttpResponse:
    headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
    events = _events(updates, lesson, translation.get_language())
    return StreamingHttpResponse(events, content_type=_CONTENT_TYPE, headers=headers)


def _events(updates: Updates, lesson: Lesson, language: str) -> Iterator[str]:
    """Each event is the whole turn, sanitised here, so that the browser never has to interpret a model's text."""
    shown = None
    with translation.override(language), closing(updates):
        for turn in updates:
            if shown == (turn.status, turn.answer):
                # Only a write finds out that the browser has gone.
                yield ": waiting\n\n"
                continue
            shown = (turn.status, turn.answer)
            done = turn.status != Turn.Status.PENDING
            event = {"done": done, "turn": render_to_string("learn/tutoring/_turn.html", {"turn": turn, "live": True})}
            if done:
                hints = hints_context(lesson, hints_taken(turn.user, lesson))
                event["hints"] = render_to_string("learn/tutoring/_hint_list.html", hints)
            yield f"data: {json.dumps(event)}\n\n"
