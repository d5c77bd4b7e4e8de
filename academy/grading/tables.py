"""Reading a TOML table, with errors that tell its author what to change."""

import re
import tomllib
import unicodedata
from collections.abc import Collection
from typing import Any, TypeVar, overload

from django.conf.locale import LANG_INFO
from django.utils.translation import gettext_lazy as _

from academy.content.languages import known_languages, offered_languages, worded
from academy.content.records import ContentError
from academy.content.text import Text

MOST_CHARACTERS = 100_000
MOST_DOTS = 50

# The parser takes quadratic time over a dotted key.
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]{{0,40}}"|'[^'\n]{{0,40}}')[ \t]*+){{{MOST_DOTS}}}""")
T = TypeVar("T")
_REQUIRED: Any = object()
_TYPE_NAMES = {
    str: _("text in quotes"),
    int: _("a whole number"),
    bool: _("true or false"),
    list: _("a list"),
    dict: _("a table"),
}


class Table:
    def __init__(self, members: Any, name: str) -> None:
        if not isinstance(members, dict):
            raise ValueError(worded("`{name}` must be a table.", name=name))
        self.members: dict[str, Any] = members
        self.name = name

    def __contains__(self, key: str) -> bool:
        return key in self.members

    def allow(self, *keys: str) -> None:
        if unknown := [key for key in self.members if key not in keys]:
            raise ValueError(
                worded(
                    "`{table}` has an unknown key, `{unknown}`. Use: {names}.",
                    table=self.name,
                    unknown=unknown[0],
                    names=", ".join(keys),
                )
            )

    @overload
    def get(self, key: str, kind: type[object] = ..., /) -> Any: ...
    @overload
    def get(self, key: str, kind: type[T], default: T, /) -> T: ...
    def get(self, key: str, kind: type = object, default: Any = _REQUIRED, /) -> Any:
        value = self.members.get(key, default)
        if value is _REQUIRED:
            raise ValueError(worded("`{table}` needs `{key}`. Add it.", table=self.name, key=key))
        if not isinstance(value, kind):
            raise ValueError(
                worded("In `{table}`, `{key}` must be {type}.", table=self.name, key=key, type=_TYPE_NAMES[kind])
            )
        return value

    def choice(self, key: str, choices: Collection[str], default: str) -> Any:
        if (value := self.get(key, str, default)) not in choices:
            raise ValueError(
                worded(
                    "In `{table}`, `{key}` cannot be `{value}`. Use: {names}.",
                    table=self.name,
                    key=key,
                    value=value,
                    names=", ".join(filter(None, choices)),
                )
            )
        return value

    def seconds(self, key: str, default: float) -> float:
        value = self.members.get(key, default)
        if not isinstance(value, int | float) or not 0 <= value <= 86_400:
            raise ValueError(
                worded("In `{table}`, `{key}` must be a number of seconds, up to a day.", table=self.name, key=key)
            )
        return value

    def text(self, key: str, *, required: bool = True) -> Text:
        """Words are written as `key.en`, `key.es` and so on, or as one string in the site's default language."""
        words = self.get(key) if required else self.members.get(key, "")
        if isinstance(words, str):
            return Text(**{offered_languages()[0]: words.strip()})
        table = Table(words, f"{self.name}.{key}")
        # A course may be written in more languages than this site has catalogues for.
        table.allow(*known_languages(), *(key for key in words if key in LANG_INFO and key not in known_languages()))
        return Text(**{language: table.get(language, str, "").strip() for language in known_languages()})


def read_table(text: str, name: str) -> Table:
    """Raises ContentError."""
    if len(text) > MOST_CHARACTERS:
        raise ContentError(
            1,
            worded("The file is longer than the limit of {limit:,} characters. Shorten it.", limit=MOST_CHARACTERS),
        )
    if deep := _DEEP_KEY.search(text):
        message = worded("This key is nested deeper than the limit of {limit}. Flatten it.", limit=MOST_DOTS)
        raise ContentError(text.count("\n", 0, deep.start()) + 1, message)
    try:
        return Table(tomllib.loads(text), name)
    except RecursionError:
        raise ContentError(1, _("A value is nested too deeply. Flatten it.")) from None
    except ValueError as error:  # Not only TOMLDecodeError: a number may have too many digits for `int`.
        raise _invalid(text, str(error)) from None


def _invalid(text: str, reason: str) -> ContentError:
    message = worded("This is not valid TOML: {reason}.", reason=reason)
    if not (place := re.search(r"at line (\d+), column (\d+)", reason)):
        return ContentError(text.rstrip().count("\n") + 1 if "end of document" in reason else 1, message)
    line, column = map(int, place.groups())
    culprit = text.split("\n")[line - 1][column - 1 : column]
    if not culprit.isascii():
        character = unicodedata.name(culprit, "character").lower()
        message = worded(
            "This is not valid TOML: {reason}. Retype the {character} there as plain ASCII.",
            reason=reason,
            character=character,
        )
    return ContentError(line, message)
