"""Two versions of a file, line by line."""

from dataclasses import dataclass

from academy.content.diffs import Line, hunks_between
from academy.studio.filenames import kind_of
from academy.studio.store import Files
from academy.studio.workspace import text_of


@dataclass(frozen=True)
class Comparison:
    name: str
    before: bytes | None
    after: bytes | None

    @property
    def is_image(self) -> bool:
        return kind_of(self.name) == "image"

    @property
    def hunks(self) -> list[list[Line]]:
        return hunks_between(text_of(self.before), text_of(self.after))


def compare(before: Files, after: Files) -> list[Comparison]:
    names = sorted(before.keys() | after.keys())
    return [
        Comparison(name, before.get(name), after.get(name)) for name in names if before.get(name) != after.get(name)
    ]
