"""Feedback, worded in every language at once."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from academy.content.languages import in_every_language
from academy.content.text import Text
from academy.grading.jsonish import dump
from academy.grading.wire import brief

PLACEHOLDER = re.compile(r"\{([a-z_][a-z0-9_]*(?:\.\w+)*)\}")
BUILT_IN: Mapping[str, Text] = {
    code: Text(**words)
    for code, words in tomllib.loads(Path(__file__).with_name("messages.toml").read_text("utf-8")).items()
}


class UnmetError(Exception):
    """A scenario's expectation was not met."""

    def __init__(self, code: str, message: Text, call: str | None = None) -> None:
        super().__init__(code)
        self.code, self.message = code, message
        # The call that the message is about, if it is about one.
        self.call = call


def fill(words: Text, values: Mapping[str, Any]) -> Text:
    """Not str.format: authors edit these words in a browser, and a format string can read attributes."""

    def filled(language: str) -> str:
        def value_of(found: re.Match[str]) -> str:
            return _show(values[found[1]], language) if found[1] in values else found[0]

        return PLACEHOLDER.sub(value_of, words.to(language))

    parts = [words, *(value for value in values.values() if isinstance(value, Text))]
    return Text(**{language: filled(language) for language in _languages_of(parts)})


def _show(value: Any, language: str) -> str:
    if isinstance(value, Text):
        return value.to(language)
    return brief(value if isinstance(value, str) else dump(value))


def say(code: str, /, **values: Any) -> Text:
    return fill(in_every_language(BUILT_IN[code]), values)


def join(*parts: Text) -> Text:
    return Text(**{each: " ".join(part.to(each) for part in parts if part) for each in _languages_of(parts)})


def _languages_of(parts: Iterable[Text]) -> list[str]:
    return sorted({language for part in parts for language in part})


def unmet(code: str, /, **values: Any) -> NoReturn:
    raise UnmetError(code, say(code, **values), values.get("call"))
