"""What is sent for a block of requests, as the page shows it or as the learner has changed it."""

import json
import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from academy.content.protocol import MODERN_META, Connection
from academy.content.records import ContentError, RequestBlock

MAX_BLOCK_CHARACTERS = 16_000
MAX_REQUESTS_PER_BLOCK = 50
# A message begins at the margin. So may the members of one that was typed with no indentation, but with a quote.
_NEXT_MESSAGE = re.compile(r"\n(?=[{\[A-Za-z])")


@dataclass(frozen=True)
class Sending:
    lines: tuple[str, ...]
    # Why the server may not understand one of them. It is sent all the same, so that the learner sees what happens.
    warning: str = ""


def sending_for(block: RequestBlock, text: str) -> Sending:
    """Raises ValidationError."""
    if len(text) > MAX_BLOCK_CHARACTERS:
        raise ValidationError(_("A request can have at most %(most)d characters.") % {"most": MAX_BLOCK_CHARACTERS})
    if text.strip() == block.shown.strip():
        return Sending(tuple(request.text for request in block.requests))
    messages = [message.strip() for message in _NEXT_MESSAGE.split(text) if message.strip()]
    if not messages:
        raise ValidationError(_("A request is empty. Write one, or restore the original."))
    if len(messages) > MAX_REQUESTS_PER_BLOCK:
        raise ValidationError(_("A block can hold at most %(most)d requests.") % {"most": MAX_REQUESTS_PER_BLOCK})
    lines, warning = [], ""
    for message in messages:
        try:
            lines.append(_line_for(block, message))
        except (ValueError, RecursionError, ContentError):
            lines.append(_one_line(message))
            warning = _("This is not valid JSON, and was sent as it is. Check its commas, brackets and quotes.")
    return Sending(tuple(lines), warning)


def _line_for(block: RequestBlock, message: str) -> str:
    for request in block.requests:
        if message == request.shown:
            return request.text
    if message[0].isalpha():
        # A method and its params, as on the landing page.
        return Connection().read(_one_line(message))[0].text
    value = json.loads(message)
    if any(request.abridged for request in block.requests) and isinstance(value, dict) and "id" in value:
        params = value.get("params", {})
        is_modern = value.get("method") not in (None, "initialize")
        if is_modern and isinstance(params, dict) and isinstance(meta := params.get("_meta", {}), dict):
            return json.dumps(value | {"params": params | {"_meta": MODERN_META | meta}})
    return _one_line(message)


def _one_line(message: str) -> str:
    return " ".join(line.strip() for line in message.split("\n"))
