"""Reading and saving the text of an editor, in a lesson or in the playground."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_GET, require_http_methods

from academy.accounts.guests import ensure_learner
from academy.accounts.models import User
from academy.accounts.submissions import idempotent, person_key
from academy.learn.lookup import lesson_or_404
from academy.learn.workbench import refusals
from academy.learn.workbench.forms import editor_form_or_400
from academy.progress.drafts import (
    MAX_DRAFT_CHARACTERS,
    SavedDraft,
    current_draft,
    history_of,
    keep_beside_draft,
    resolve_conflict,
    save_draft,
)
from academy.progress.models import ReplacedDraft
from academy.site.http import refusal

# No lesson's id has a colon, so these names are never taken.
PLAYGROUND_DRAFT = "playground:own"


def sample_draft_name(lesson_id: str, index: int) -> str:
    return f"playground:{lesson_id}:{index}"


@never_cache
@ensure_csrf_cookie
@require_http_methods(["GET", "POST"])
@idempotent("Saving the text that the draft holds changes nothing.", if_stale=refusals.session_changed)
def draft(request: HttpRequest, name: str) -> HttpResponse:
    _authorise(request, name)
    if request.method == "GET":
        return JsonResponse(draft_state(request, visitors_draft(request, name)))
    posted = editor_form_or_400(request).cleaned_data
    if any(len(posted[text]) > MAX_DRAFT_CHARACTERS for text in ("source", "replaced", "rival")):
        return refusal(_("This text is too long to save. It is kept in this browser only."), status=413)
    user, source, version, now = ensure_learner(request), posted["source"], posted["version"], timezone.now()
    with transaction.atomic():
        if posted["seen"]:
            saved = resolve_conflict(user, name, source, base_version=version, seen=posted["seen"], now=now)
        else:
            saved = save_draft(user, name, source, base_version=version, now=now)
        if posted["replaced"] or posted["rival"]:
            saved = keep_beside_draft(user, name, replaced=posted["replaced"], rival=posted["rival"], now=now)
    return JsonResponse(draft_state(request, saved))


@never_cache
@require_GET
def history(request: HttpRequest, name: str) -> HttpResponse:
    _authorise(request, name)
    texts = history_of(request.user, name) if isinstance(request.user, User) else ReplacedDraft.objects.none()
    context = {"name": name, "texts": texts.values("pk", "replaced_at", length=Length("source"))}
    return render(request, "learn/workbench/_history.html", context)


@never_cache
@require_GET
def other_text(
    request: HttpRequest, name: str, pk: int, texts_of: Callable[[User, str], QuerySet[Any]]
) -> HttpResponse:
    """One of the draft's rivals, or a text from its history."""
    _authorise(request, name)
    if not isinstance(request.user, User):
        raise Http404
    return JsonResponse({"source": get_object_or_404(texts_of(request.user, name), pk=pk).source})


def visitors_draft(request: HttpRequest, name: str) -> SavedDraft | None:
    return current_draft(request.user, name) if isinstance(request.user, User) else None


def draft_state(request: HttpRequest, saved: SavedDraft | None) -> dict[str, Any]:
    return {
        "owner": person_key(request),
        "source": saved.source if saved else None,
        "version": saved.version if saved else 0,
        "rivals": [
            {
                "id": rival.id,
                "source": rival.source,
                "savedAt": date_format(timezone.localtime(rival.updated_at), "DATETIME_FORMAT"),
            }
            for rival in (saved.rivals if saved else ())
        ],
    }


def _authorise(request: HttpRequest, name: str) -> None:
    """Only names that some page uses, or anyone could store any number of texts."""
    match name.split(":"):
        case ["playground", "own"]:
            known = True
        case ["playground", lesson_id, _]:
            samples = max(len(page.samples) for page in lesson_or_404(request, lesson_id).pages.values())
            known = name in (sample_draft_name(lesson_id, index) for index in range(samples))
        case _:
            known = lesson_or_404(request, name, practise=True).exercise is not None
    if not known:
        raise Http404
