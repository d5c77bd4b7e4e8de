"""Streams a reply from an OpenAI-compatible endpoint, and turns whatever goes wrong into one kind of error."""

import queue
import re
from collections.abc import AsyncIterator, Callable, Generator, Mapping, Sequence
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict

from academy.progress.storage import storable
from academy.tutor.endpoint import Endpoint
from academy.tutor.models import Notice
from academy.tutor.tool_calls import Toolbox

# Importing openai takes about a second, which a site with no model should never pay.
if TYPE_CHECKING:
    import openai

_TICK_SECONDS = 0.2
_TIMEOUTS_PER_REPLY = 3
# Bounds a reply from a server that ignores the limit on tokens.
_CHARS_PER_TOKEN = 8
# What is asked for instead, when a server's context has no room for the whole limit on tokens.
_FEWER_TOKENS = 800
# Azure's filter can withdraw a reply just after it has ended.
_AFTERWORD_SECONDS = 1
# Gemini refuses a key with a 400, and OpenAI reports an empty account with a 429.
_BAD_KEY = re.compile(r"API[ _]key[ _](not valid|invalid|expired)|(invalid|incorrect|a valid) API key", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance")
_NO_ROOM = re.compile(r"context|max_(completion_)?tokens", re.IGNORECASE)


class Message(TypedDict):
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    tool_calls: NotRequired[list[dict[str, Any]]]
    tool_call_id: NotRequired[str]


class ModelError(Exception):
    """The model gave no usable reply. `detail` is the provider's own words, for the operator's terminal only."""

    def __init__(self, notice: Notice, *, status: int | None = None, detail: str = "", retry_after: float = 0) -> None:
        super().__init__(f"{notice.value} (HTTP {status})" if status else notice.value)
        self.notice = notice
        self.status = status
        self.detail = detail
        self.retry_after = retry_after


class LimitReachedError(Exception):
    """The reply stopped at a limit on its length, not at its own end."""


def stream_pieces(
    endpoint: Endpoint, messages: Sequence[Message], schema: Mapping[str, Any] | None, toolbox: Toolbox | None = None
) -> Generator[str, None, None]:
    """Yield the text in pieces, and an empty piece at each short wait. Raises ModelError and LimitReachedError.

    Closing the generator closes the connection at once, which is what makes a provider stop working and charging.
    A blocking read cannot be interrupted, so the request runs as a task that can be cancelled.
    """
    from anyio.from_thread import start_blocking_portal

    pieces: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    with start_blocking_portal() as portal:
        request = portal.start_task_soon(_request, endpoint, messages, schema, toolbox, pieces.put)
        request.add_done_callback(lambda _: pieces.put(None))
        try:
            while (piece := _next_piece(pieces)) is not None:
                yield piece
            request.result()
        finally:
            request.cancel()


def _next_piece(pieces: queue.SimpleQueue[str | None]) -> str | None:
    try:
        return pieces.get(timeout=_TICK_SECONDS)
    except queue.Empty:
        return ""


async def _request(
    endpoint: Endpoint,
    messages: Sequence[Message],
    schema: Mapping[str, Any] | None,
    toolbox: Toolbox | None,
    emit: Callable[[str], None],
) -> None:
    import anyio
    import openai

    started = False

    def relay(piece: str) -> None:
        nonlocal started
        started = True
        emit(piece)

    try:
        async with _client(endpoint) as client:
            with anyio.fail_after(endpoint.timeout * _TIMEOUTS_PER_REPLY):
                async with await _open_stream(client, endpoint, messages, schema, toolbox) as chunks:
                    await _read_stream(chunks, relay, toolbox, most_chars=endpoint.reply_tokens * _CHARS_PER_TOKEN)
    # `from None` throughout: a provider's error can quote the key, and a chained exception would reach the log.
    except (TimeoutError, openai.APITimeoutError):
        raise ModelError(Notice.TIMEOUT) from None
    except openai.APIConnectionError:
        raise ModelError(Notice.CUT if started else Notice.UNREACHABLE) from None
    except openai.APIStatusError as error:
        raise _status_error(error, endpoint) from None
    except openai.APIError:
        raise ModelError(Notice.FAILED) from None
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        # The client does not validate chunks, so JSON of the wrong shape fails wherever it is first touched.
        raise ModelError(Notice.MALFORMED) from None


def _client(endpoint: Endpoint) -> "openai.AsyncOpenAI":
    import openai

    async def send_only_our_headers(request: Any) -> None:
        # The client adds an organisation, a project and any header at all from OPENAI_* variables.
        # Those belong to some other program, and must not reach this endpoint.
        request.headers.clear()
        request.headers.update(
            {
                "Host": request.url.netloc.decode(),
                "User-Agent": "mcp-academy",
                "Accept": "application/json, text/event-stream",
                "Content-Type": "application/json",
                "Content-Length": str(len(request.content)),
            }
        )
        if endpoint.api_key:
            request.headers["Authorization"] = f"Bearer {endpoint.api_key}"

    return openai.AsyncOpenAI(
        base_url=endpoint.base_url,
        api_key="set-by-the-request-hook",
        timeout=endpoint.timeout,
        max_retries=0,
        # A redirect would take a learner's code, and the key, to a host that nobody was told about.
        http_client=openai.DefaultAsyncHttpxClient(
            follow_redirects=False, event_hooks={"request": [send_only_our_headers]}
        ),
    )


async def _open_stream(
    client: "openai.AsyncOpenAI",
    endpoint: Endpoint,
    messages: Sequence[Message],
    schema: Mapping[str, Any] | None,
    toolbox: Toolbox | None,
) -> Any:
    """Start the request, giving up each option that this server turns out not to know."""
    import openai

    options: dict[str, Any] = {"model": endpoint.model, "messages": messages, "max_tokens": endpoint.reply_tokens}
    if endpoint.reasoning_effort:
        options["reasoning_effort"] = endpoint.reasoning_effort
    if toolbox:
        options["tools"] = toolbox.tools
    if schema:
        options["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        }
    limit = "max_tokens"
    while True:
        try:
            return await client.chat.completions.create(stream=True, **options)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if _notice_for(error) != Notice.REJECTED:
                raise
            if limit == "max_tokens" and "max_completion_tokens" in error.message:
                limit = "max_completion_tokens"
                options[limit] = options.pop("max_tokens")
            elif options[limit] > _FEWER_TOKENS and _NO_ROOM.search(error.message):
                options[limit] = _FEWER_TOKENS
            elif not options.pop("response_format", None):
                raise


async def _read_stream(stream: Any, emit: Callable[[str], None], toolbox: Toolbox | None, *, most_chars: int) -> None:
    import anyio
    import openai

    said_done = _watch_for_done(stream.response)
    room, ending = most_chars, None
    # Some providers send chunks with no choices, for usage figures and content filters.
    async with aclosing(choice async for chunk in stream for choice in (chunk.choices or [])[:1]) as choices:
        async for choice in choices:
            if piece := storable(_text_in(choice.delta and choice.delta.content)[:room]):
                emit(piece)
                room -= len(piece)
            if toolbox and choice.delta:
                for fragment in choice.delta.tool_calls or ():
                    toolbox.add(fragment)
            if ending := choice.finish_reason if room else "length":
                break
        with anyio.move_on_after(_AFTERWORD_SECONDS if room else 0), suppress(openai.APIError):
            async for choice in choices:
                ending = "content_filter" if choice.finish_reason == "content_filter" else ending
    if ending in ("content_filter", "error"):
        raise ModelError(Notice.FAILED if ending == "error" else Notice.FILTERED)
    if ending == "length":
        raise LimitReachedError
    if not ending and not said_done() and (room < most_chars or (toolbox and toolbox.calls)):
        raise ModelError(Notice.CUT)


def _text_in(content: Any) -> str:
    """`content` is text, or a list of parts of which some may be thinking."""
    if isinstance(content, list):
        return "".join(part if isinstance(part, str) else part["text"] for part in content if _is_text(part))
    return "".join(content or "")


def _is_text(part: Any) -> bool:
    return isinstance(part, str) or part.get("type", "text") == "text"


def _watch_for_done(response: Any) -> Callable[[], bool]:
    """Some servers end a reply with `[DONE]` alone. The client hides that line, so it is looked for in the bytes."""
    read, done = response.aiter_bytes, False

    async def watched() -> AsyncIterator[bytes]:
        nonlocal done
        tail = b""
        async with aclosing(read()) as pieces:
            async for piece in pieces:
                tail = tail[-20:] + piece
                done = done or re.search(rb"[\r\n]data: ?\[DONE\]", tail) is not None
                yield piece

    response.aiter_bytes = watched
    return lambda: done


def _status_error(error: "openai.APIStatusError", endpoint: Endpoint) -> ModelError:
    notice, status = _notice_for(error), error.status_code
    if notice == Notice.UNAUTHORISED:
        # Providers quote part of a refused key, which no replacement would find.
        return ModelError(notice, status=status)
    # The client finds no message in an error that comes in a JSON array.
    words = str(error.body) if isinstance(error.body, list) else error.message
    detail = words.replace(endpoint.api_key, "[key]") if endpoint.api_key else words
    wait = _seconds_to_wait(error.response.headers.get("Retry-After", "")) if status in (429, 503) else 0
    return ModelError(notice, status=status, detail=detail[:300], retry_after=wait)


def _notice_for(error: "openai.APIStatusError") -> Notice:
    status, body = error.status_code, str(error.body)
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(body)):
        return Notice.UNAUTHORISED
    if status == 402 or _NO_CREDIT.search(body):
        return Notice.NO_CREDIT
    if error.code == "content_filter":
        return Notice.FILTERED
    return Notice.THROTTLED if status == 429 else Notice.FAILED if status >= 500 else Notice.REJECTED


def _seconds_to_wait(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return 0
