"""HTTP exchanges, put together from a transcript's events, which a learner's program could have forged."""

from typing import Any
from urllib.parse import parse_qsl, urlsplit

from academy.grading.jsonish import as_list, as_object, parse
from academy.grading.verdict import HttpExchange, clipped
from academy.sandbox.guest.formats import EventStream
from academy.sandbox.transcripts import Event

_MOST_SHOWN = 100


class HttpCall:
    def __init__(self, event: Event) -> None:
        members = as_object(parse(event.text))
        self.began = event
        self.method, self.url = str(members.get("method")), str(members.get("url"))
        self.request_headers, self.request_body = _headers(members.get("headers")), str(members.get("body"))
        # Whether the program made it, rather than a step of the scenario.
        self.outgoing = members.get("outgoing") is True
        # 0 until the reply begins.
        self.status = 0
        self.headers: dict[str, str] = {}
        # Each event of a stream, with the seconds since the request as `at`.
        self.events: list[dict[str, Any]] = []
        self.ending = ""
        self.seconds = 0.0
        self._pieces: list[str] = []
        self._stream = EventStream()

    def add(self, event: Event) -> list[str]:
        """Returns what the event completes: the data of server-sent events, or a whole body."""
        members = as_object(parse(event.text))
        self.seconds = max(0, round(event.at - self.began.at, 2))
        if event.kind == "http_response":
            status = members.get("status")
            self.status = status if type(status) is int and 100 <= status < 1000 else 500
            self.headers = _headers(members.get("headers"))
        elif event.kind == "http_body":
            self._pieces.append(str(members.get("text")))
            events = self._stream.feed(self._pieces[-1]) if self.is_stream else []
            self.events += [{"at": self.seconds, **each} for each in events]
            return [each.get("data", "") for each in events]
        elif not self.ending:
            self.ending = str(members.get("ending"))
            return [] if self.is_stream else [self.body]
        return []

    @property
    def body(self) -> str:
        return "".join(self._pieces)

    @property
    def is_stream(self) -> bool:
        return self.headers.get("content-type", "").startswith("text/event-stream")

    @property
    def line(self) -> str:
        """Such as `GET /health`. The host is named only if the program chose it."""
        return f"{self.method} {self.url if self.outgoing else '/' + self.url.split('/', 3)[-1]}"

    def as_request(self) -> dict[str, Any]:
        """What a scenario sees of a request that the program made."""
        url, body = urlsplit(self.url), parse(self.request_body)
        if self.request_headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
            body = dict(parse_qsl(self.request_body))
        return {
            "method": self.method,
            "host": url.hostname,
            "path": url.path,
            "query": dict(parse_qsl(url.query, keep_blank_values=True)),
            "body": self.request_body if body is None else body,
            "status": self.status or None,
            "at": round(self.began.at, 2),
            "headers": self.request_headers,
        }

    def exchange(self) -> HttpExchange:
        events = self.events[:_MOST_SHOWN]
        return HttpExchange(
            method=clipped(self.method),
            url=clipped(self.url),
            request_headers=_shown(self.request_headers),
            request_body=clipped(self.request_body),
            status=self.status,
            headers=_shown(self.headers),
            body="" if self.is_stream else clipped(self.body),
            events=[event | {"data": clipped(event.get("data", ""))} for event in events],
            ending=self.ending if self.ending in ("complete", "hung_up", "broken") else "",
            outgoing=self.outgoing,
        )


def _headers(pairs: Any) -> dict[str, str]:
    """By lower-case name. A header that was sent twice has its values joined, as HTTP allows."""
    values: dict[str, list[str]] = {}
    for pair in map(as_list, as_list(pairs)):
        if len(pair) == 2:
            values.setdefault(str(pair[0]).lower(), []).append(str(pair[1]))
    return {name: ", ".join(each) for name, each in values.items()}


def _shown(headers: dict[str, str]) -> dict[str, str]:
    return {clipped(name): clipped(value) for name, value in list(headers.items())[:_MOST_SHOWN]}
