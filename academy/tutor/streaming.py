"""A model's reply as it streams, less the thinking that some servers send with it and bounded in length."""

import re
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from typing import Any

from academy.tutor.client import LimitReachedError, Message, ModelError, stream_pieces
from academy.tutor.endpoint import Endpoint
from academy.tutor.models import Notice
from academy.tutor.tool_calls import Toolbox

_NAMES = "think|thinking|thought"
# A tag after a backtick is code that the reply talks about.
_CLOSING = re.compile(rf"(?<!`)(?:</(?:{_NAMES})>|\[/THINK\])")
_OPENING = re.compile(rf"(?<!`)(?:<(?:{_NAMES})>|\[THINK\])")
_UNFINISHED_TAG = re.compile(r"[<\[]/?[a-zA-Z]{0,8}$")

# The models whose last reply began as thinking with no opening tag. Their next is held back until its closing tag.
_unannounced_thinkers: set[Endpoint] = set()


def stream_reply(
    endpoint: Endpoint,
    messages: Sequence[Message],
    *,
    schema: Mapping[str, Any] | None = None,
    toolbox: Toolbox | None = None,
) -> Generator[str, None, None]:
    """Yield the reply so far, as it grows and at each short wait, so that the caller can decide to stop.

    It shrinks if its start turns out to have been thinking. Closing the generator hangs up. Raises ModelError.
    The calls that the model makes of a `toolbox` are left in it, and such a reply may have no text.
    """
    text, limited = "", False
    holding_back = endpoint in _unannounced_thinkers
    try:
        with closing(stream_pieces(endpoint, messages, schema, toolbox)) as pieces:
            for piece in pieces:
                text += piece
                thought = _has_finished_thinking(text)
                reply = "" if holding_back and not thought else _without_thinking(text, finished=False)
                if thought and len(reply) > endpoint.reply_chars:
                    raise LimitReachedError
                yield reply[: endpoint.reply_chars]
    except LimitReachedError:
        limited = True
    except ModelError as error:
        # A model that rambles until its time is up has still said all that would be shown.
        if error.notice != Notice.TIMEOUT or holding_back or len(_without_thinking(text)) <= endpoint.reply_chars:
            raise
    finally:
        if _thinks_unannounced(text):
            _unannounced_thinkers.add(endpoint)
    if toolbox and toolbox.calls:
        yield _without_thinking(text)[: endpoint.reply_chars]
    else:
        yield _finished_reply(text, endpoint, limited=limited, holding_back=holding_back)


def whole_reply(endpoint: Endpoint, messages: Sequence[Message], *, schema: Mapping[str, Any] | None = None) -> str:
    *_earlier, last = stream_reply(endpoint, messages, schema=schema)
    return last


def _finished_reply(text: str, endpoint: Endpoint, *, limited: bool, holding_back: bool) -> str:
    if holding_back and not _has_finished_thinking(text):
        if limited:
            raise ModelError(Notice.THINKING)
        _unannounced_thinkers.discard(endpoint)
    if not (reply := _without_thinking(text)).strip():
        raise ModelError(Notice.THINKING if limited else Notice.EMPTY)
    return f"{reply[: endpoint.reply_chars]} […]" if limited or len(reply) > endpoint.reply_chars else reply


def _without_thinking(text: str, *, finished: bool = True) -> str:
    """What the learner may read of a reply. A closing tag that nothing opened ends thinking that began at the start."""
    *closed, rest = _CLOSING.split(text)
    kept = ""
    for part in closed:
        kept = kept + part[: opening.start()] if (opening := _OPENING.search(part)) else ""
    kept += _OPENING.split(rest, maxsplit=1)[0]
    return (kept if finished else _UNFINISHED_TAG.sub("", kept)).lstrip()


def _has_finished_thinking(text: str) -> bool:
    return _CLOSING.search(text) is not None


def _thinks_unannounced(text: str) -> bool:
    """Whether the reply began as thinking with no opening tag, because the server's prompt template holds that."""
    tag = _CLOSING.search(text)
    return tag is not None and not _OPENING.search(text, 0, tag.start())
