"""Reading what the editor posts. The playground's editor posts the same."""

import json

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from academy.accounts.models import User
from academy.progress.drafts import normalised
from academy.sandbox.jobs import Job
from academy.sandbox.transcripts import Transcript, parse_transcripts
from academy.site import ratelimit

# Twice what pressing a button once a second comes to.
_PRESSES_PER_MINUTE = 120


def posted_source(request: HttpRequest) -> str:
    if "source" not in request.POST:
        raise BadRequest("The field `source` is missing.")
    return normalised(request.POST["source"])


def posted_version(request: HttpRequest) -> int:
    """The version of the draft that the editor last saw. One that has seen none overwrites nothing."""
    version = request.POST.get("version", "")
    return int(version) if is_small_number(version) else 0


def is_small_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def posted_ticket(request: HttpRequest) -> str | None:
    """The name under which the page will ask for its place in the queue."""
    return request.POST.get("ticket", "")[:64] or None


def posted_transcripts(request: HttpRequest, job: Job) -> tuple[Transcript, ...] | None:
    """What the browser says happened, or None if it asks the server to run the job."""
    if "events" not in request.POST:
        return None
    try:
        events = json.loads(request.POST["events"])
    except (ValueError, RecursionError):
        events = None
    if not isinstance(events, list):
        raise BadRequest("The field `events` must be a JSON list.")
    return parse_transcripts(job, events)


def owner_key(request: HttpRequest) -> str:
    """Names the visitor in the browser's storage. It is empty for a reader who has saved nothing yet."""
    return request.user.storage_key if isinstance(request.user, User) else ""


def owner_has_changed(request: HttpRequest) -> bool:
    """Whether the page was opened by someone else, whose code must not land in this visitor's work."""
    return request.POST.get("owner", "") not in ("", owner_key(request))


def too_fast(request: HttpRequest, action: str) -> bool:
    # Counted by browser, not by address: a whole class may share one address.
    visitor = owner_key(request) or request.META.get("CSRF_COOKIE", "")
    return not ratelimit.allow(f"{action}:{visitor}", limit=_PRESSES_PER_MINUTE, per_seconds=60)


def slow_down() -> HttpResponse:
    return refusal(_("That was too many in one minute. Nothing was lost: wait a moment and try again."), status=429)


def session_changed() -> HttpResponse:
    return refusal(_("Your session has ended or changed. Your code is kept."), status=409)


def refusal(message: str, *, status: int) -> HttpResponse:
    return HttpResponse(message, content_type="text/plain; charset=utf-8", status=status)
