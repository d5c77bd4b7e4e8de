"""What a scenario can `observe`: things that the program did beside answering, each read from the events so far."""

from collections.abc import Sequence
from typing import Any

from academy.grading.jsonish import as_object, parse
from academy.grading.wire import pair_up
from academy.sandbox.transcripts import Event

SUBJECTS = ("upstream", "spans", "launches", "notifications", "sent", "output", "log")


class Observations:
    """Has an attribute for each subject."""

    def __init__(self, events: Sequence[Event], *, is_served: bool) -> None:
        """If the scenario is the client, what the server says to other servers is no part of their conversation."""
        self._events = events
        self.pairs = pair_up(events)
        self._conversation = [pair for pair in self.pairs if not (is_served and pair.is_outgoing)]

    @property
    def upstream(self) -> list[dict[str, Any]]:
        return [pair.http.as_request() for pair in self.pairs if pair.sent and pair.http and pair.is_outgoing]

    @property
    def spans(self) -> list[dict[str, Any]]:
        spans = self._objects("span")
        names = {str(span.get("span_id")): span.get("name") for span in spans}
        return [{"name": span.get("name"), "parent": names.get(str(span.get("parent_id"))), **span} for span in spans]

    @property
    def launches(self) -> list[dict[str, Any]]:
        return self._objects("launch")

    @property
    def notifications(self) -> list[dict[str, Any]]:
        return [pair.reply for pair in self._conversation if not pair.sent and "method" in pair.reply]

    @property
    def sent(self) -> list[dict[str, Any]]:
        return [pair.request for pair in self._conversation if pair.sent and (pair.request or not pair.http)]

    @property
    def output(self) -> str:
        return "".join(self._texts("output"))

    @property
    def log(self) -> str:
        return "".join(self._texts("log"))

    def _texts(self, kind: str) -> list[str]:
        return [event.text for event in self._events if event.kind == kind]

    def _objects(self, kind: str) -> list[dict[str, Any]]:
        return [as_object(parse(text)) for text in self._texts(kind)]
