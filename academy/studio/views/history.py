"""A lesson's or a course's earlier versions, and restoring one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from academy.accounts.submissions import idempotent
from academy.studio.access import editor_url, seen_by, signature_for, studio_view, subject_or_404
from academy.studio.diffs import compare
from academy.studio.drafts import restore_version
from academy.studio.filenames import HOST_CODE
from academy.studio.store import fingerprints
from academy.studio.workspace import Kind

VERSIONS_PER_PAGE = 50


@studio_view
@require_safe
def history(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    workspace, latest = subject.read(), subject.store.last_published()
    page = Paginator(subject.store.version_numbers(), VERSIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "subject": subject,
        "workspace": workspace,
        "page": page,
        "versions": [subject.store.version(number) for number in page],
        "live": latest if latest and latest.fingerprints == fingerprints(workspace.published) else None,
        "withdrawn": latest is not None and latest.event == "withdrawn" and not subject.exists(),
    }
    return render(request, "studio/history.html", context)


@studio_view
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("The draft is already that version.")
def version(request: HttpRequest, kind: Kind, subject_id: str, number: int) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    if number not in subject.store.version_numbers():
        raise Http404
    if request.method == "POST":
        restore_version(subject, number, signature_for(request, subject), seen_by(request))
        messages.success(request, _("That version is now the draft. Publish it when you are ready."))
        return redirect(editor_url(subject))
    workspace, found = subject.read(), subject.store.version(number)
    comparisons = compare(workspace.files, subject.store.files_of(found))
    context = {"subject": subject, "workspace": workspace, "version": found, "comparisons": comparisons}
    context["host_code_differs"] = any(each.name == HOST_CODE for each in comparisons)
    return render(request, "studio/version.html", context)
