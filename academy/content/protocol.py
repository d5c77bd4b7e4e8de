"""Requests as a lesson writes them, and JSON as a lesson prints it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from academy.content.languages import worded
from academy.content.records import ContentError, Request

MODERN_META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}

_WIDTH = 72
_REPEATED_META = "io.modelcontextprotocol/serverInfo"
_BRIEF = re.compile(r"(?P<method>[A-Za-z][\w/.$-]*)\s*(?P<params>.*)", re.DOTALL)


@dataclass
class Connection:
    """Numbers the requests to one run of a server, and knows which era of the protocol that run is in."""

    last_id: int = 0
    legacy: bool = False

    def read(self, source: str, *, full: bool = False) -> list[Request]:
        """Raises ContentError, with a line counted from the start of the source."""
        requests = []
        # An indented line or a closing bracket continues the request above it.
        for found in re.finditer(r"^\S.*(?:\n[ \t}\]].*)*", source, re.MULTILINE):
            line = source.count("\n", 0, found.start()) + 1
            try:
                requests.append(self._request(found[0].strip(), full))
            except (ValueError, RecursionError) as error:
                line += getattr(error, "lineno", 1) - 1
                cause = getattr(error, "msg", error)
                raise ContentError(
                    line,
                    worded(
                        "This request cannot be read: {cause}. Write a method and a JSON object, "
                        'such as `tools/call {{"name": "add"}}`, '
                        "or begin the line with `raw` to send it as it is.",
                        cause=cause,
                    ),
                ) from error
        if not requests:
            raise ContentError(0, _("This block holds no request. Write one, such as `tools/list`."))
        return requests

    def _request(self, source: str, full: bool) -> Request:
        if source.startswith(("{", "[", "raw ")):
            shown = source.removeprefix("raw ")
            self.legacy |= re.search(r'"method"\s*:\s*"initialize"', shown) is not None
            return Request(re.sub(r"\s*\n\s*", " ", shown), shown)
        brief = _BRIEF.fullmatch(source)
        params = json.loads(brief["params"] or "{}") if brief else None
        if not brief or not isinstance(params, dict) or not isinstance(params.get("_meta", {}), dict):
            raise ValueError(_("it is not a method followed by an object"))
        method = brief["method"]
        self.legacy |= method == "initialize"
        head: dict[str, Any] = {"jsonrpc": "2.0"}
        if not method.startswith("notifications/"):
            self.last_id += 1
            head["id"] = self.last_id
        written = head | {"method": method} | ({"params": params} if params else {})
        if self.legacy or "id" not in head:
            return Request(json.dumps(written), pretty_json(written))
        sent = written | {"params": params | {"_meta": MODERN_META | params.get("_meta", {})}}
        return Request(json.dumps(sent), pretty_json(sent if full else written), abridged=not full)


def printed_replies(lines: Sequence[str], full: bool) -> str:
    return "\n".join(map(pretty_json, replies_in(lines, full)))


def replies_in(lines: Sequence[str], full: bool) -> list[Any]:
    """A server's messages. Unless `full`, they lack the `_meta` that every result repeats."""
    messages = [json_or_text(line) for line in lines]
    return messages if full else [_abridged(message) for message in messages]


def json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _abridged(message: Any) -> Any:
    result = message.get("result") if isinstance(message, dict) else None
    if isinstance(result, dict) and isinstance(meta := result.get("_meta"), dict):
        meta.pop(_REPEATED_META, None)
        if not meta:
            del result["_meta"]
    return message


def pretty_json(value: Any, indent: int = 0, taken: int = 0) -> str:
    """Indented JSON that keeps on one line whatever fits there."""
    flat = json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
    if not isinstance(value, dict | list) or not value or indent + taken + len(flat) < _WIDTH:
        return flat
    if isinstance(value, dict):
        keys = [f"{pretty_json(key)}: " for key in value]
        items, brackets = list(value.values()), "{}"
    else:
        keys, items, brackets = [""] * len(value), value, "[]"
    margin = " " * indent
    rows = (f"{margin}  {key}{pretty_json(item, indent + 2, len(key))}" for key, item in zip(keys, items, strict=True))
    return brackets[0] + "\n" + ",\n".join(rows) + f"\n{margin}{brackets[1]}"
