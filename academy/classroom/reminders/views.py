from datetime import datetime

from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from academy.accounts.models import Cohort, Invitation, Letter
from academy.accounts.roles import current_user, role_required
from academy.accounts.submissions import idempotent, once
from academy.classroom.cohorts.tables import with_student_number
from academy.classroom.cohorts.views import cohort_or_404
from academy.classroom.marks.gradebook import named
from academy.classroom.reminders.behind import Behind, Reason, who_is_behind
from academy.classroom.reminders.forms import MailForm
from academy.classroom.reminders.letters import queue_letters
from academy.reports import cells
from academy.reports.exports import page_or_export
from academy.reports.tables import Column, Table
from academy.site.origin import origin_of

_PER_PAGE = 50
_TONES = {Reason.MISSING: "danger", Reason.DUE_SOON: "info"}


@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It sets values, through an EditForm.")
def behind(request: HttpRequest, cohort_id: int) -> HttpResponseBase:
    cohort, now = cohort_or_404(request, cohort_id), timezone.now()
    form = MailForm(cohort, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        messages.success(request, _("The cohort’s settings have been saved."))
        return redirect("cohort_behind", cohort.pk)
    rows = list(who_is_behind(cohort, now=now))
    context = {
        "cohort": cohort,
        "form": form,
        "has_mail": bool(settings.EMAIL_HOST),
        "to_invite": sum(row.has_not_come for row in rows),
        "to_remind": sum(not row.has_not_come for row in rows),
        "letters": dict(cohort.letters.values_list("state").annotate(Count("pk"))),
    }
    table = _table(cohort, rows, origin_of(request), now)
    return page_or_export(request, "classroom/reminders/behind.html", context, table)


@role_required("instructor")
@require_POST
@once
def send(request: HttpRequest, cohort_id: int) -> HttpResponse:
    cohort, kind = cohort_or_404(request, cohort_id), request.POST.get("kind")
    if not settings.EMAIL_HOST or kind not in Letter.Kind.values:
        messages.error(request, _("No mail was sent."))
    elif count := queue_letters(cohort, Letter.Kind(kind), current_user(request), now=timezone.now()):
        message = ngettext(
            "%(count)s learner will be written to, unless they have opted out.",
            "%(count)s learners will be written to, apart from any who have opted out.",
            count,
        )
        messages.success(request, message % {"count": count})
    else:
        messages.info(request, _("There is nobody to write to who has not had that email today."))
    return redirect("cohort_behind", cohort.pk)


def _table(cohort: Cohort, rows: list[Behind], origin: str, now: datetime) -> Table[Behind]:
    sent = cohort.letters.filter(state=Letter.State.SENT)
    last_written_to = dict(sent.values_list("user").annotate(Max("send_at")))

    def name(row: Behind) -> SafeString:
        if isinstance(place := row.place, Invitation):
            return with_student_number(place.name or place.email, place.student_number)
        return named(place)

    def has_opted_out(row: Behind) -> bool:
        return not row.place.user.accepts_cohort_mail

    def reason(row: Behind) -> SafeString:
        badge = cells.badge(str(row.reason.label), _TONES.get(row.reason, "warning"))
        return cells.noted(badge, _("Wants no mail") if has_opted_out(row) else "")

    def work(row: Behind) -> SafeString:
        return format_html_join("", "<div>{}</div>", ([line] for line in row.work)) or cells.shown(None)

    columns: list[Column[Behind]] = [
        Column(_("Learner"), lambda row: row.place.name or row.place.email, name),
        Column(_("Email"), lambda row: row.place.email, on_screen=False),
        Column(_("Student number"), lambda row: row.place.student_number, on_screen=False),
        Column(_("Why"), lambda row: str(row.reason.label), reason),
        Column(_("Unfinished work"), lambda row: " | ".join(row.work), work),
        Column(_("Link"), lambda row: origin + row.path(now=now), on_screen=False),
        Column(_("Wants no mail"), has_opted_out, on_screen=False),
    ]
    if settings.EMAIL_HOST:
        columns.append(Column(_("Last email"), lambda row: last_written_to.get(row.place.user_id)))
    return Table("behind", _("Who is behind"), columns, rows, _PER_PAGE)
