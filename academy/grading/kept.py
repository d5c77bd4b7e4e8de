"""Values that a scenario takes from one reply and uses in later steps, such as cursors and handles."""

import re
from collections.abc import Iterable
from typing import Any

from academy.content.languages import worded
from academy.grading.differences import place
from academy.grading.jsonish import as_list, parse
from academy.grading.messages import unmet
from academy.sandbox.guest import formats
from academy.sandbox.jobs import Keep
from academy.sandbox.transcripts import Event

PARTS = ("result", "error", "structured", "body", "text", "value", "headers", "events")


class Kept(str):
    """Stands for a value until the steps run. Put it in a later step or a pattern, alone or inside a string."""

    store: "KeptValues"

    @property
    def value(self) -> Any:
        """The value itself, after the scenario's `yield`. The scenario fails if the reply had none."""
        self.store.require(self)
        return self.store.values[self]

    def __deepcopy__(self, memo: object) -> str:
        return str(self)


class KeptValues:
    """Those of one case."""

    def __init__(self) -> None:
        # Each by its placeholder.
        self.wanted: dict[str, Keep] = {}
        self.values: dict[str, Any] = {}
        self._calls: dict[str, str] = {}

    def add(self, keep: Keep, call: str) -> Kept:
        part, dot, rest = keep.path.partition(".")
        if part not in PARTS:
            raise ValueError(
                worded(
                    "`{path}` is not a path into a reply. Start it with one of: {names}.",
                    path=keep.path,
                    names=", ".join(PARTS),
                )
            )
        try:
            re.compile(keep.match)
        except re.error as error:
            raise ValueError(
                worded("`{match}` is not a regular expression: {cause}. Mend it.", match=keep.match, cause=str(error))
            ) from None
        kept = Kept(formats.placeholder(len(self.wanted)))
        kept.store = self
        path = part + dot + (rest.lower() if part == "headers" else rest)
        self.wanted[str(kept)], self._calls[kept] = Keep(keep.step, path, keep.match), call
        return kept

    def read(self, events: Iterable[Event]) -> None:
        for event in events:
            match as_list(parse(event.text)) if event.kind == "kept" else None:
                case [str(name), value] if name in self.wanted:
                    self.values.setdefault(name, value)

    def require(self, text: str) -> None:
        """Fail unless each placeholder in the text has its value."""
        for name in formats.placeholders_in(text):
            if name in self.wanted and name not in self.values:
                keep = self.wanted[name]
                code = "not-kept-match" if keep.match else "not-kept"
                unmet(code, call=self.shown(self._calls[name]), place=place(keep.path))

    def fill(self, template: Any) -> Any:
        return formats.fill(template, self.values) if self.values else template

    def shown(self, call: str) -> str:
        """A call in brief, as it was really made."""
        return formats.fill_json(call, self.values)
