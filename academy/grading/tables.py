"""Reading a TOML table, with errors that tell its author what to change."""

from collections.abc import Collection
from typing import Any, TypeVar, overload

from academy.content.text import LANGUAGES, Text

T = TypeVar("T")
_REQUIRED: Any = object()
_TYPE_NAMES = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


class Table:
    def __init__(self, members: Any, name: str) -> None:
        if not isinstance(members, dict):
            raise ValueError(f"`{name}` must be a table.")
        self.members: dict[str, Any] = members
        self.name = name

    def __contains__(self, key: str) -> bool:
        return key in self.members

    def allow(self, *keys: str) -> None:
        if unknown := [key for key in self.members if key not in keys]:
            raise ValueError(f"`{self.name}` has an unknown key, `{unknown[0]}`. Use: {', '.join(keys)}.")

    @overload
    def get(self, key: str, kind: type[object] = ..., /) -> Any: ...
    @overload
    def get(self, key: str, kind: type[T], default: T, /) -> T: ...
    def get(self, key: str, kind: type = object, default: Any = _REQUIRED, /) -> Any:
        value = self.members.get(key, default)
        if value is _REQUIRED:
            raise ValueError(f"`{self.name}` needs `{key}`. Add it.")
        if not isinstance(value, kind):
            raise ValueError(f"In `{self.name}`, `{key}` must be {_TYPE_NAMES[kind]}.")
        return value

    def choice(self, key: str, choices: Collection[str], default: str) -> Any:
        if (value := self.get(key, str, default)) not in choices:
            raise ValueError(f"In `{self.name}`, `{key}` cannot be `{value}`. Use: {', '.join(choices)}.")
        return value

    def seconds(self, key: str, default: float) -> float:
        value = self.members.get(key, default)
        if not isinstance(value, int | float) or not 0 <= value <= 86_400:
            raise ValueError(f"In `{self.name}`, `{key}` must be a number of seconds, up to a day.")
        return value

    def text(self, key: str, *, required: bool = True) -> Text:
        """Words are written as `key.en` and `key.es`, or as one string for a lesson in one language."""
        words = self.get(key) if required else self.members.get(key, "")
        if isinstance(words, str):
            return Text(en=words.strip())
        table = Table(words, f"{self.name}.{key}")
        table.allow(*LANGUAGES)
        return Text(*(table.get(language, str, "").strip() for language in LANGUAGES))
