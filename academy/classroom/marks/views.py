from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from academy.accounts.cohorts import forget_former_learner
from academy.accounts.models import Cohort
from academy.accounts.roles import current_user, role_required
from academy.accounts.submissions import idempotent
from academy.classroom.cohorts.tables import actions_heading
from academy.classroom.cohorts.views import cohort_or_404
from academy.classroom.marks.forms import AdjustmentForm
from academy.classroom.marks.gradebook import Gradebook, Row
from academy.classroom.marks.lms_files import canvas_file, moodle_file
from academy.progress.marks import AnyPlace, line_of
from academy.reports.exports import page_or_export
from academy.reports.tables import Column


@role_required("instructor")
@require_safe
def marks(request: HttpRequest, cohort_id: int) -> HttpResponseBase:
    cohort = cohort_or_404(request, cohort_id)
    book = Gradebook(cohort, now=timezone.now())

    def forget_button(line: Row) -> SafeString:
        return mark_safe(render_to_string("classroom/marks/_forget.html", {"place": line.place}, request))

    former = book.former_table(Column("", lambda _line: None, forget_button, heading=actions_heading()))
    context = {"cohort": cohort, "assignments": book.assignments, "has_former": book.former.exists()}
    tables = book.table(), former, moodle_file(book), canvas_file(book)
    return page_or_export(request, "classroom/marks/gradebook.html", context, *tables)


@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It sets values, through an EditForm.")
def mark(request: HttpRequest, cohort_id: int, assignment_id: int, user_id: int) -> HttpResponse:
    cohort, now = cohort_or_404(request, cohort_id), timezone.now()
    assignment, place = get_object_or_404(cohort.assignments, pk=assignment_id), _place_or_404(cohort, user_id)
    found = line_of(place, [assignment], now=now).marks.get(assignment.pk)
    if found is None:
        raise Http404
    form = AdjustmentForm(assignment, place.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save(current_user(request), now=now)
        messages.success(request, _("Your changes are saved, and the learner can see them."))
        return redirect("cohort_mark", cohort.pk, assignment.pk, user_id)
    context = {"cohort": cohort, "place": place, "mark": found, "form": form}
    return render(request, "classroom/marks/mark.html", context)


@role_required("instructor")
@require_POST
@idempotent("It deletes one learner's rows.")
def forget(request: HttpRequest, cohort_id: int, user_id: int) -> HttpResponse:
    forget_former_learner(cohort_or_404(request, cohort_id), user_id)
    return redirect("cohort_marks", cohort_id)


def _place_or_404(cohort: Cohort, user_id: int) -> AnyPlace:
    enrolment = cohort.enrolments.filter(user__pk=user_id).first()
    return enrolment or get_object_or_404(cohort.former_enrolments, user__pk=user_id)
