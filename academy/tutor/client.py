"""Streams a reply from an OpenAI-compatible endpoint, and turns whatever goes wrong into one kind of error."""

import queue
from collections.abc import Callable, Generator, Mapping, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from academy.progress.storage import storable
from academy.tutor.endpoint import Endpoint
from academy.tutor.models import Notice

# Importing openai takes about a second, which a site with no model should never pay.
if TYPE_CHECKING:
    import openai

_TICK_SECONDS = 0.2
_TIMEOUTS_PER_REPLY = 3
# Bounds a reply from a server that ignores the limit on tokens.
_CHARS_PER_TOKEN = 8


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class ModelError(Exception):
    """The model gave no usable reply. `detail` is the provider's own words, for the operator's terminal only."""

    def __init__(self, notice: Notice, *, status: int | None = None, detail: str = "", retry_after: float = 0) -> None:
        super().__init__(f"{notice.value} (HTTP {status})" if status else notice.value)
        self.notice = notice
        self.detail = detail
        self.retry_after = retry_after


def stream_reply(
    endpoint: Endpoint, messages: Sequence[Message], *, schema: Mapping[str, Any] | None = None
) -> Generator[str, None, None]:
    """Yield the reply in pieces, and an empty piece at each short wait, so that the caller can decide to stop.

    Closing the generator closes the connection at once, which is what makes a provider stop working and charging.
    A blocking read cannot be interrupted, so the request runs as a task that can be cancelled.
    """
    from anyio.from_thread import start_blocking_portal

    pieces: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    with start_blocking_portal() as portal:
        request = portal.start_task_soon(_request, endpoint, messages, schema, pieces.put)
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
    endpoint: Endpoint, messages: Sequence[Message], schema: Mapping[str, Any] | None, emit: Callable[[str], None]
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
                async with await _open_stream(client, endpoint, messages, schema) as chunks:
                    await _read_stream(chunks, relay, most_chars=endpoint.reply_tokens * _CHARS_PER_TOKEN)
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
    client: "openai.AsyncOpenAI", endpoint: Endpoint, messages: Sequence[Message], schema: Mapping[str, Any] | None
) -> Any:
    """Start the request, giving up each option that this server turns out not to know."""
    import openai

    options: dict[str, Any] = {"model": endpoint.model, "messages": messages, "max_tokens": endpoint.reply_tokens}
    if schema:
        options["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        }
    while True:
        try:
            return await client.chat.completions.create(stream=True, **options)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if "max_tokens" in options and "max_completion_tokens" in error.message:
                options["max_completion_tokens"] = options.pop("max_tokens")
            elif not options.pop("response_format", None):
                raise


async def _read_stream(chunks: Any, emit: Callable[[str], None], *, most_chars: int) -> None:
    text, ending = "", None
    async for chunk in chunks:
        # Some providers send chunks with no choices, for usage figures and content filters.
        for choice in (chunk.choices or [])[:1]:
            if choice.delta and choice.delta.content:
                piece = storable(choice.delta.content[: most_chars - len(text)])
                text += piece
                emit(piece)
            ending = "length" if len(text) >= most_chars else choice.finish_reason
        if ending:
            break
    if not text.strip():
        raise ModelError(Notice.EMPTY)
    if not ending:
        raise ModelError(Notice.CUT)
    if ending != "stop":
        emit(" […]")


def _status_error(error: "openai.APIStatusError", endpoint: Endpoint) -> ModelError:
    status = error.status_code
    detail = error.message.replace(endpoint.api_key, "[key]") if endpoint.api_key else error.message
    if status in (401, 403):
        # Providers quote part of a refused key, which no replacement would find.
        return ModelError(Notice.UNAUTHORISED, status=status)
    if status == 429:
        wait = _seconds_to_wait(error.response.headers.get("Retry-After", ""))
        return ModelError(Notice.THROTTLED, status=status, detail=detail[:300], retry_after=wait)
    return ModelError(Notice.FAILED if status >= 500 else Notice.REJECTED, status=status, detail=detail[:300])


def _seconds_to_wait(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return 0
