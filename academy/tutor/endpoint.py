"""Where the model is, if there is one."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.conf import settings


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    # Seconds of silence to wait for.
    timeout: float = 30
    # Thinking counts against the tokens, and only what the learner reads against the characters.
    reply_tokens: int = 4096
    reply_chars: int = 6400
    reasoning_effort: str = ""

    @property
    def host(self) -> str:
        """All of the address that a learner is shown."""
        return urlsplit(self.base_url).hostname or ""


def current_endpoint() -> Endpoint | None:
    """The model in the settings, or None when they name none or are unusable."""
    if not settings.LLM_BASE_URL or settings_problem():
        return None
    return Endpoint(
        base_url=settings.LLM_BASE_URL,
        model=settings.LLM_MODEL,
        api_key=settings.LLM_API_KEY,
        timeout=settings.LLM_TIMEOUT,
        reply_tokens=settings.LLM_REPLY_TOKENS,
        reply_chars=settings.LLM_REPLY_CHARS,
        reasoning_effort=settings.LLM_REASONING_EFFORT,
    )


def settings_problem() -> str:
    """What is wrong with the model's settings, for the operator. Setting none of them is not a problem."""
    if not settings.LLM_BASE_URL:
        half_set = settings.LLM_MODEL or settings.LLM_API_KEY
        return "ACADEMY_LLM_BASE_URL is not set, so the other ACADEMY_LLM_ variables are ignored." if half_set else ""
    if not _is_plain_address(settings.LLM_BASE_URL):
        return (
            "ACADEMY_LLM_BASE_URL must be an http:// or https:// address with no password and no query, "
            "such as http://127.0.0.1:11434/v1."
        )
    if not settings.LLM_MODEL:
        return "ACADEMY_LLM_MODEL is not set. Give the name of a model that the endpoint serves."
    if not (settings.LLM_API_KEY.isascii() and settings.LLM_API_KEY.isprintable()):
        return "ACADEMY_LLM_API_KEY holds a line break or a character that is not ASCII. Copy it again."
    return ""


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    # HTTP libraries log addresses, so a secret must not be part of one.
    return usable and url.isprintable() and not (parts.username or parts.password or parts.query)
