"""The replies and output that a lesson prints: wording them, comparing them, and writing them into the file."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from academy.authoring.atomic_files import write_atomically
from academy.content.files import read_text
from academy.content.markdown.rendering import NO_REPLY
from academy.content.protocol import json_or_text, printed_replies, replies_in
from academy.content.samples import Turn

_ANYTHING = "…"


@dataclass(frozen=True)
class Result:
    """What a turn really produced: lines from the server, or a script's output."""

    turn: Turn
    lines: Sequence[str]

    @property
    def text(self) -> str:
        """As the lesson should print it."""
        if not self.turn.requests:
            return "\n".join(line.rstrip() for line in "".join(self.lines).strip("\n").split("\n"))
        return printed_replies(self.lines, self.turn.full) or NO_REPLY

    @property
    def is_printed(self) -> bool:
        """Whether the lesson prints this, however it lays it out."""
        if self.turn.printed is None:
            return not self.text
        printed = self.turn.printed.content
        if not self.turn.requests:
            return _fits("\n".join(line.rstrip() for line in printed.strip("\n").split("\n")), self.text)
        try:
            return _fits(list(_values(printed.replace(NO_REPLY, ""))), self._messages())
        except (ValueError, RecursionError):
            return False

    def bears_out(self, quote: str) -> bool:
        """JSON members must be in some object of the reply. Anything else must be part of its text."""
        messages = self._messages() if self.turn.requests else []
        for candidate in (quote, f"{{{quote}}}"):
            members = json_or_text(candidate)
            if messages and members and isinstance(members, dict):
                return any(_fits(members, part, partly=True) for part in _parts(messages))
        texts = [self.text, *(part for part in _parts(messages) if isinstance(part, str))]
        return any(_fits(f"{_ANYTHING}{quote}{_ANYTHING}", text) for text in texts)

    def _messages(self) -> list[Any]:
        return replies_in(self.lines, self.turn.full)


def write_results(path: Path, results: Sequence[Result]) -> None:
    """Print each result in its turn's block, adding the block if there is none. The file becomes UTF-8."""
    newline = "\r\n" if b"\r" in path.read_bytes() else "\n"
    lines = read_text(path).split("\n")
    for result in sorted(
        results, key=lambda result: (result.turn.printed or result.turn.fence).map or [], reverse=True
    ):
        block = result.turn.printed or result.turn.fence
        assert block.map
        start, end = block.map
        # Inside a list or a quote, each new line takes the block's own margin.
        margin = re.sub(r"[^>\s]", " ", lines[start].partition(block.markup)[0])
        ticks = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", result.text))])
        opening = ticks + ("jsonc reply" if result.turn.requests else "text output")
        written = [f"{margin}{line}".rstrip() for line in (opening, *result.text.split("\n"), ticks)]
        if result.turn.printed:
            lines[start:end] = [lines[start].partition(block.markup)[0] + opening, *written[1:]]
        else:
            lines[end:end] = [margin.rstrip(), *written]
    write_atomically(path, newline.join(lines).encode())


def _values(text: str) -> Iterator[Any]:
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        yield value
        text = text[end:]


def _parts(value: Any) -> Iterator[Any]:
    yield value
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _parts(part)


def _fits(written: Any, real: Any, *, partly: bool = False) -> bool:
    if written == _ANYTHING:
        return True
    if isinstance(written, str) and isinstance(real, str):
        return _fits_text(written.split(_ANYTHING), real)
    if isinstance(written, dict) and isinstance(real, dict):
        keys_fit = written.keys() <= real.keys() if partly else written.keys() == real.keys()
        return keys_fit and all(_fits(value, real[key], partly=partly) for key, value in written.items())
    if isinstance(written, list) and isinstance(real, list):
        return len(written) == len(real) and all(
            _fits(*pair, partly=partly) for pair in zip(written, real, strict=True)
        )
    # Python holds that true is 1 and that 2 is 2.0, but a reader sees the difference.
    return type(written) is type(real) and bool(written == real)


def _fits_text(pieces: list[str], text: str) -> bool:
    if len(pieces) == 1:
        return pieces[0] == text
    if not text.startswith(pieces[0]):
        return False
    text = text.removeprefix(pieces[0])
    for piece in filter(None, pieces[1:-1]):
        _, found, text = text.partition(piece)
        if not found:
            return False
    return text.endswith(pieces[-1])
