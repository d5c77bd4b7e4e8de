"""What the host and the sandbox must read alike, such as event streams and the placeholders of kept values."""

import json
import re
from collections.abc import Mapping
from typing import Any

# A support file that names hosts, for a lesson's samples as well as for its exercise.
HOSTS_FILE = "academy_hosts.toml"

_PLACEHOLDER = re.compile(r"__kept_\d+__")
_IN_JSON = re.compile(r'(?<!\\)"(__kept_\d+__)"|__kept_\d+__')


class EventStream:
    """Reads server-sent events from the pieces of a body. Comments, such as pings, are left out."""

    def __init__(self) -> None:
        self._unread = ""

    def feed(self, text: str) -> list[dict[str, str]]:
        """The events that this piece completes, each as its fields: `data`, and perhaps `event`, `id` and `retry`."""
        *blocks, self._unread = (self._unread + text).replace("\r\n", "\n").split("\n\n")
        return [event for event in map(_fields, blocks) if event]


def _fields(block: str) -> dict[str, str]:
    fields: dict[str, list[str]] = {}
    for name, _, value in (line.partition(":") for line in block.split("\n")):
        if name in ("data", "event", "id", "retry"):
            fields.setdefault(name, []).append(value.removeprefix(" "))
    return {name: "\n".join(values) if name == "data" else values[-1] for name, values in fields.items()}


def placeholder(number: int) -> str:
    """Stands in a step for a value that an earlier reply will give."""
    return f"__kept_{number}__"


def placeholders_in(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def fill_json(text: str, values: Mapping[str, Any]) -> str:
    """A string that is one placeholder becomes the value itself. Inside a longer string, it is the value's text."""

    def filled(found: re.Match[str]) -> str:
        if (name := found[1] or found[0]) not in values:
            return found[0]
        if found[1]:
            return json.dumps(values[name], ensure_ascii=False)
        return json.dumps(as_text(values[name]), ensure_ascii=False)[1:-1]

    return _IN_JSON.sub(filled, text)


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """As `fill_json`, for data."""
    if isinstance(template, dict):
        return {as_text(fill(key, values)): fill(member, values) for key, member in template.items()}
    if isinstance(template, list):
        return [fill(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if template in values:
        return values[template]
    return _PLACEHOLDER.sub(lambda found: as_text(values.get(found[0], found[0])), template)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
