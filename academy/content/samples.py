"""Runnable samples, the requests that a lesson sends them, and the replies that it prints."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Literal

from django.utils.translation import gettext_lazy as _
from markdown_it.token import Token

from academy.content.languages import worded
from academy.content.markdown.code import Info
from academy.content.markdown.parser import line_of
from academy.content.protocol import Connection
from academy.content.records import ContentError, Request, RequestBlock, Sample

_ROLES: dict[str, Literal["server", "script"]] = {"run": "server", "script": "script"}
_PARTS = frozenset({*_ROLES, "request", "reply", "output"})


@dataclass(frozen=True)
class Claim:
    """What an option of a "predict" question says about the reply."""

    line: int
    quotes: tuple[str, ...]
    correct: bool


@dataclass
class Turn:
    """A block of requests, or the run of a script, and what the lesson says comes of it."""

    fence: Token
    requests: tuple[Request, ...] = ()
    # Whether to print the `_meta` of each message.
    full: bool = False
    printed: Token | None = None
    # For a "predict" question, whose reply is never printed.
    claims: tuple[Claim, ...] | None = None
    # False for a turn that is only replayed, to bring the server to the state that a question asks about.
    checked: bool = True


@dataclass
class SampleRun:
    """One run of one sample."""

    fence: Token
    role: Literal["server", "script"]
    turns: list[Turn] = field(default_factory=list)
    connection: Connection = field(default_factory=Connection)

    @property
    def code(self) -> str:
        return self.fence.content

    @property
    def line(self) -> int:
        return line_of(self.fence)


class SampleReader:
    """Follows the fences of a page in order. It leaves on each token's `meta` what rendering needs."""

    def __init__(self) -> None:
        self.runs: list[SampleRun] = []
        self._samples: list[tuple[Token, SampleRun | None]] = []
        self._blocks: defaultdict[int, list[RequestBlock]] = defaultdict(list)
        self._server: SampleRun | None = None
        self._unanswered: Turn | None = None

    def read(self, fence: Token) -> None:
        """Take a fence of the lesson's body. Raises ContentError."""
        info = Info.parse(fence.info)
        run = self._start(fence, info)
        if info.is_python:
            fence.meta["sample"] = len(self._samples)
            self._samples.append((fence, run))
        if "request" in info.words:
            self._unanswered = self._send(fence, info)
        elif info.words & {"reply", "output"}:
            self._print(fence, info)

    def read_prediction(self, fences: Sequence[Token], claims: tuple[Claim, ...], line: int) -> None:
        """Take the prompt of a "predict" question. What it sends has no effect on the rest of the lesson."""
        aside = SampleReader()
        if self._server:
            replay = [Turn(turn.fence, turn.requests, checked=False) for turn in self._server.turns]
            aside._server = SampleRun(self._server.fence, "server", replay, copy(self._server.connection))
        for fence in fences:
            if Info.parse(fence.info).words & {"reply", "output"}:
                raise ContentError(line_of(fence), _("This block gives the question's answer away. Remove it."))
            aside.read(fence)
            fence.meta.pop("sample", None)
        turn = aside._unanswered
        if turn is None:
            raise ContentError(
                line, _("This question has nothing to predict. Give it a `text request` or a `python script` block.")
            )
        run = next(run for run in [*aside.runs, aside._server] if run and run.turns[-1:] == [turn])
        for earlier in run.turns[:-1]:
            earlier.checked = False
        turn.claims = claims
        self.runs.append(run)
        self._unanswered = None

    def samples(self) -> tuple[Sample, ...]:
        return tuple(_sample(fence, run, self._blocks[index]) for index, (fence, run) in enumerate(self._samples))

    def _start(self, fence: Token, info: Info) -> SampleRun | None:
        role = next((role for word, role in _ROLES.items() if word in info.words), None)
        if role is None or not info.is_python:
            return None
        run = SampleRun(fence, role)
        self.runs.append(run)
        if role == "server":
            self._server, self._unanswered = run, None
        else:
            self._unanswered = Turn(fence)
            run.turns.append(self._unanswered)
        return run

    def _send(self, fence: Token, info: Info) -> Turn:
        if self._server is None:
            raise ContentError(
                line_of(fence), _("There is no server to send this to. Put a `python run` block somewhere above it.")
            )
        if "fresh" in info.words and self._server.turns:
            self._server = SampleRun(self._server.fence, "server")
            self.runs.append(self._server)
        try:
            requests = self._server.connection.read(fence.content, full="full" in info.words)
        except ContentError as error:
            raise ContentError(line_of(fence) + error.line, error.words) from error
        block = fence.meta["block"] = RequestBlock(tuple(requests), "fresh" in info.words, "full" in info.words)
        # The sample in a question's prompt has no index, and cannot be run.
        if (index := self._server.fence.meta.get("sample")) is not None:
            fence.meta["sample"] = index
            self._blocks[index].append(block)
        self._server.turns.append(Turn(fence, block.requests, full=block.full))
        return self._server.turns[-1]

    def _print(self, fence: Token, info: Info) -> None:
        part = "reply" if "reply" in info.words else "output"
        turn = self._unanswered
        if turn is None or bool(turn.requests) != (part == "reply"):
            cause = "text request" if part == "reply" else "python script"
            raise ContentError(
                line_of(fence),
                worded(
                    "No `{cause}` block comes before this `{part}`. Add one, or remove the word `{part}`.",
                    cause=cause,
                    part=part,
                ),
            )
        turn.printed, self._unanswered = fence, None
        fence.meta |= {"printed": part, "sample": turn.fence.meta.get("sample")}


def is_sample_part(fence: Token) -> bool:
    return bool(Info.parse(fence.info).words & _PARTS)


def _sample(fence: Token, run: SampleRun | None, blocks: Sequence[RequestBlock]) -> Sample:
    if run is None:
        return Sample(fence.content, line_of(fence))
    return Sample(
        fence.content,
        line_of(fence),
        runnable=True,
        requests=tuple(request.text for turn in run.turns for request in turn.requests),
        replies=tuple(turn.printed.content for turn in run.turns if turn.printed),
        role=run.role,
        blocks=tuple(blocks),
    )
