"""Who may use the studio, whether it can write, and the helpers that its views share."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Literal

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from academy.accounts.roles import role_required
from academy.authoring.lint.runner import Runner
from academy.authoring.scaffold import is_in_package
from academy.content.front_matter import is_id
from academy.content.library import Library, current_library
from academy.sandbox.shared import shared_pool
from academy.site.http import wants_json
from academy.studio.drafts import Seen
from academy.studio.errors import StudioError
from academy.studio.store import Signature
from academy.studio.workspace import Kind, Subject

_View = Callable[..., HttpResponse]

Obstacle = Literal["installed", "read-only", "several-nodes"]


def studio_view(view: _View) -> _View:
    """Let in authors and admins, and show them the message of whatever the studio refuses."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except StudioError as error:
            return _refuse(request, str(error))

    return never_cache(role_required("author")(guarded))


def subject_or_404(kind: Kind, subject_id: str) -> Subject:
    """A lesson or course that exists, or that was withdrawn or discarded and has a history."""
    if is_id(subject_id):
        subject = Subject(current_library(), kind, subject_id)
        if subject.exists() or subject.has_history():
            return subject
    raise Http404


def seen_by(request: HttpRequest) -> Seen:
    """What the form's page knew of the draft. See `studio/_seen.html`."""
    marks = request.POST.get("draft_seen")
    return Seen(marks=None if marks is None else marks.split(), tab=request.POST.get("tab", "")[:32])


def signature_for(request: HttpRequest, subject: Subject | None = None) -> Signature:
    """The author and time of a change. Every write needs one, so a read-only studio refuses here."""
    if obstacle_to_writing(current_library(), subject.root() if subject else None):
        raise StudioError(_("The studio is read-only here, so nothing was changed."))
    return Signature(request.user.pk, timezone.now())


def runner() -> Runner:
    return Runner(shared_pool, settings.CACHE_DIR)


def editor_url(subject: Subject, name: str = "") -> str:
    return reverse(f"studio_{subject.kind}", args=[subject.id]) + (f"?{urlencode({'file': name})}" if name else "")


def history_url(subject: Subject) -> str:
    return reverse("studio_history", args=[subject.kind, subject.id])


def _refuse(request: HttpRequest, message: str) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"error": message}, status=422)
    back = request.headers.get("Referer", "")
    # Text that was typed comes back on a page of its own, since a redirect would lose it.
    if (
        request.method == "POST"
        and "text" not in request.POST
        and url_has_allowed_host_and_scheme(back, {request.get_host()})
    ):
        messages.error(request, message)
        return redirect(back)
    return render(request, "studio/refused.html", {"reason": message, "text": request.POST.get("text")}, status=422)


def obstacle_to_writing(library: Library, root: Path | None = None) -> Obstacle | None:
    """In one folder of courses, which is the one for new courses if none is given."""
    root = root or library.root_for_new_courses
    if is_in_package(library, root):
        return "installed"
    if not os.access(root, os.W_OK):
        return "read-only"
    return "several-nodes" if settings.NODES_KEEP_OWN_FILES else None
