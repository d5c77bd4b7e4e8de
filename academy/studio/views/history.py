from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from academy.studio.access import editor_url, signature_for, studio_view, subject_or_404
from academy.studio.diffs import compare
from academy.studio.drafts import restore_version
from academy.studio.filenames import HOST_CODE
from academy.studio.store import fingerprints
from academy.studio.workspace import Kind


@studio_view
@require_safe
def history(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    workspace, versions = subject.read(), subject.store.versions()
    published = fingerprints(workspace.published)
    live = next((each for each in versions if each.event != "set-aside" and each.fingerprints == published), None)
    context = {"subject": subject, "workspace": workspace, "versions": versions, "live": live}
    return render(request, "studio/history.html", context)


@studio_view
@require_http_methods(["GET", "HEAD", "POST"])
def version(request: HttpRequest, kind: Kind, subject_id: str, number: int) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    found = next((each for each in subject.store.versions() if each.number == number), None)
    if found is None:
        raise Http404
    if request.method == "POST":
        restore_version(subject, number, signature_for(request))
        messages.success(request, _("That version is now the draft. Publish it when you are ready."))
        return redirect(editor_url(subject))
    workspace = subject.read()
    comparisons = compare(workspace.files, subject.store.files_of(found))
    context = {"subject": subject, "workspace": workspace, "version": found, "comparisons": comparisons}
    context["host_code_differs"] = any(each.name == HOST_CODE for each in comparisons)
    return render(request, "studio/version.html", context)
