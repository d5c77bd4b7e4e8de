"""Adding and removing a draft's files."""

from pathlib import PurePosixPath

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from academy.accounts.submissions import idempotent, once
from academy.content.images import IMAGE_POLICY, IMAGE_TYPES
from academy.site.http import wants_json
from academy.studio.access import editor_url, seen_by, signature_for, studio_view, subject_or_404
from academy.studio.creating import add_exercise, add_file
from academy.studio.drafts import remove_file
from academy.studio.errors import StudioError
from academy.studio.filenames import kind_of
from academy.studio.images import MAX_IMAGE_BYTES, add_image
from academy.studio.workspace import Kind


@studio_view
@require_POST
@once
def add(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    name = request.POST.get("folder", "") + request.POST.get("name", "").strip()
    add_file(subject, name, signature_for(request, subject))
    return redirect(editor_url(subject, name))


@studio_view
@require_POST
@idempotent("The file is already gone.")
def remove(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject, name = subject_or_404(kind, subject_id), request.POST.get("name", "")
    remove_file(subject, name, signature_for(request, subject), seen_by(request))
    messages.success(request, _("%(name)s was removed from the draft.") % {"name": name})
    return redirect(editor_url(subject))


@studio_view
@require_POST
@once
def exercise(request: HttpRequest, lesson_id: str) -> HttpResponse:
    subject = subject_or_404("lesson", lesson_id)
    add_exercise(subject, signature_for(request, subject))
    messages.success(
        request, _("The draft now has an example exercise. Its task and hints are at the end of the text.")
    )
    return redirect(editor_url(subject, "starter.py"))


@studio_view
@require_POST
@idempotent("The same image gets the same name.")
def upload(request: HttpRequest, lesson_id: str) -> HttpResponse:
    subject, file = subject_or_404("lesson", lesson_id), request.FILES.get("image")
    if file is None:
        raise StudioError(_("Choose an image to upload."))
    name = add_image(subject, file.name or "", file.read(MAX_IMAGE_BYTES + 1), signature_for(request, subject))
    address = editor_url(subject, name)
    return JsonResponse({"name": name, "address": address}) if wants_json(request) else redirect(address)


@studio_view
@require_safe
def image(request: HttpRequest, lesson_id: str, name: str) -> HttpResponse:
    content = subject_or_404("lesson", lesson_id).read().files.get(name)
    if content is None or kind_of(name) != "image":
        raise Http404
    media_type = IMAGE_TYPES[PurePosixPath(name).suffix.lower()]
    return HttpResponse(content, content_type=media_type, headers={"Content-Security-Policy": IMAGE_POLICY})
