"""Common Python and SDK errors, in plain words. They are listed in pitfalls.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from academy.content.languages import in_every_language
from academy.content.text import Text

# Learners' programs write the text that is searched, so its length is bounded here.
_MOST_CHARS = 8_000


@dataclass(frozen=True)
class Pitfall:
    id: str
    pattern: re.Pattern[str]
    example: str
    words: Text
    # A bare exception name says little, so what is known of the exercise comes before it.
    general: bool

    @property
    def explanation(self) -> Text:
        return in_every_language(self.words)


@cache
def all_pitfalls() -> tuple[Pitfall, ...]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return tuple(
        Pitfall(
            id=name,
            pattern=re.compile(entry["pattern"], re.IGNORECASE),
            example=entry["example"],
            words=Text(entry["en"], entry["es"]),
            general=entry.get("general", False),
        )
        for name, entry in entries.items()
    )


def pitfall_in(text: str) -> Pitfall | None:
    """The first listed error that the text shows."""
    return next((pitfall for pitfall in all_pitfalls() if pitfall.pattern.search(text[:_MOST_CHARS])), None)
