"""Two versions of a file, line by line."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from academy.authoring.studio.names import kind_of
from academy.authoring.studio.store import Files
from academy.authoring.studio.subjects import text_of


@dataclass(frozen=True)
class Line:
    kind: Literal["same", "removed", "added"]
    number: int
    text: str


@dataclass(frozen=True)
class Comparison:
    name: str
    before: bytes | None
    after: bytes | None

    @property
    def is_image(self) -> bool:
        return kind_of(self.name) == "image"

    @property
    def hunks(self) -> Iterator[list[Line]]:
        """Each run of changes, with a few lines around it."""
        before, after = text_of(self.before).splitlines(), text_of(self.after).splitlines()
        for group in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes():
            lines = []
            for tag, start, end, new_start, new_end in group:
                if tag != "equal":
                    lines += [Line("removed", index + 1, before[index]) for index in range(start, end)]
                kind: Literal["same", "added"] = "same" if tag == "equal" else "added"
                lines += [Line(kind, index + 1, after[index]) for index in range(new_start, new_end)]
            yield lines


def compare(before: Files, after: Files) -> list[Comparison]:
    names = sorted(before.keys() | after.keys())
    return [
        Comparison(name, before.get(name), after.get(name)) for name in names if before.get(name) != after.get(name)
    ]
