"""How the playground's client speaks each revision of the protocol."""

from collections.abc import Mapping
from typing import Any

from academy.content.protocol import MODERN_META
from academy.grading.jsonish import as_object
from academy.grading.wire import LEGACY_REVISION, message_line, request_line

# The page can put a server's questions to the learner. It has no model to sample, and no roots.
_CAPABILITIES: dict[str, Any] = {"elicitation": {"form": {}, "url": {}}}
_CLIENT = {"name": "playground", "version": "1"}

HANDSHAKE = (
    message_line(
        id=0,
        method="initialize",
        params={"protocolVersion": LEGACY_REVISION, "capabilities": _CAPABILITIES, "clientInfo": _CLIENT},
    ),
    message_line(method="notifications/initialized"),
)


def request_for(method: str, params: Mapping[str, Any], *, id: int | str, legacy: bool) -> str:
    if legacy:
        return message_line(id=id, method=method, params=params)
    meta = {"io.modelcontextprotocol/clientCapabilities": _CAPABILITIES, **as_object(params.get("_meta"))}
    return request_line(method, {**params, "_meta": meta}, id=id)


def is_modern(request: Mapping[str, Any]) -> bool:
    """Whether the request carries its own version and capabilities, and so needs no handshake."""
    return MODERN_META.keys() <= as_object(as_object(request.get("params")).get("_meta")).keys()
