"""The page of one assignment. Assigning a whole course in one step is on the cohort's own page."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from academy.accounts.assignments import title_of
from academy.accounts.models import Assignment
from academy.accounts.roles import role_required
from academy.accounts.submissions import idempotent, once
from academy.classroom.assignments.forms import AssignmentForm
from academy.classroom.cohorts.views import cohort_or_404
from academy.content.library import current_library


@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@once
def create(request: HttpRequest, cohort_id: int, course_id: str) -> HttpResponse:
    cohort = cohort_or_404(request, cohort_id)
    if current_library().course(course_id) is None:
        raise Http404
    assignment = Assignment(cohort=cohort, course_id=course_id)
    form = AssignmentForm(assignment, request.POST if request.method == "POST" else None)
    form.initial["due_on"] = request.GET.get("due_on")
    return _save_or_show(request, form)


@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It sets values, through an EditForm.")
def edit(request: HttpRequest, cohort_id: int, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(cohort_or_404(request, cohort_id).assignments, pk=assignment_id)
    return _save_or_show(request, AssignmentForm(assignment, request.POST if request.method == "POST" else None))


@role_required("instructor")
@require_POST
@idempotent("It deletes one row by its key.")
def remove(request: HttpRequest, cohort_id: int, assignment_id: int) -> HttpResponse:
    cohort_or_404(request, cohort_id).assignments.filter(pk=assignment_id).delete()
    return redirect("cohort", cohort_id)


def _save_or_show(request: HttpRequest, form: AssignmentForm) -> HttpResponse:
    assignment = form.assignment
    if form.is_valid():
        form.save(now=timezone.now())
        messages.success(request, _("The assignment is saved. Learners see it on their home page."))
        return redirect("cohort", assignment.cohort_id)
    context = {"cohort": assignment.cohort, "form": form, "title": title_of(assignment, current_library())}
    return render(request, "classroom/assignments/edit.html", context)
