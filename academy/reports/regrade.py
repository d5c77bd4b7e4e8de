"""Previewing and applying the regrade of one lesson."""

from operator import attrgetter

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from academy.accounts.roles import role_required
from academy.accounts.submissions import idempotent, once
from academy.content.library import current_library
from academy.content.records import ExerciseFiles, Lesson
from academy.progress.regrade import Grant, Regrade, apply_regrade, preview_regrade
from academy.reports import cells
from academy.reports.exports import page_or_export
from academy.reports.tables import Column, Table, number

# Few enough that a request ends in seconds and learners' own Checks are not kept waiting.
_SOURCES_PER_REQUEST = 10
# A grant is one transaction, which on SQLite holds up everyone's writes.
_LEARNERS_PER_GRANT = 250


@role_required("admin")
@require_safe
def preview(request: HttpRequest, lesson_id: str) -> HttpResponseBase:
    lesson, _files = _exercise_or_404(lesson_id)
    regrade = preview_regrade(lesson, now=timezone.now(), limit=0)
    return page_or_export(request, "reports/regrade.html", {"regrade": regrade}, _grants(regrade))


@role_required("admin")
@require_POST
@idempotent("Each program's verdict is kept, so a repeat goes on to those that have none.")
def grade_more(request: HttpRequest, lesson_id: str) -> HttpResponse:
    lesson, _files = _exercise_or_404(lesson_id)
    regrade = preview_regrade(lesson, now=timezone.now(), limit=_SOURCES_PER_REQUEST, language=get_language())
    context = {"regrade": regrade, "tables": {"regrade": _grants(regrade)}, "under_way": not regrade.error}
    return render(request, "reports/regrade.html", context)


@role_required("admin")
@require_POST
@once
def apply(request: HttpRequest, lesson_id: str) -> HttpResponse:
    lesson, files = _exercise_or_404(lesson_id)
    if request.POST.get("digest") != files.digest:
        messages.error(request, _("The exercise changed after the preview, so nothing was granted. Preview it again."))
        return redirect("report_regrade", lesson.id)
    done = apply_regrade(lesson, now=timezone.now(), limit=0, most_learners=_LEARNERS_PER_GRANT)
    if not done.grants:
        messages.info(request, _("Everything that they missed has already been granted."))
        return redirect("report_regrade", lesson.id)
    granted = {"passes": done.passes, "xp": done.xp, "days": done.streak_days, "lives": done.lives}
    words = _("Granted. Passes: %(passes)s. XP: %(xp)s. Streak days: %(days)s. Lives: %(lives)s.")
    messages.success(request, words % granted)
    if done.learners_left:
        messages.warning(request, _("More learners are listed below. Grant again to give them what they missed."))
    return redirect("report_regrade", lesson.id)


def _exercise_or_404(lesson_id: str) -> tuple[Lesson, ExerciseFiles]:
    lesson = current_library().lesson(lesson_id)
    if lesson is None or lesson.exercise is None:
        raise Http404
    return lesson, lesson.exercise


def _grants(regrade: Regrade) -> Table[Grant]:
    columns: list[Column[Grant]] = [
        *cells.learner_columns(attrgetter("user")),
        number(_("Passes"), attrgetter("passes"), _("Failed checks that pass with today’s exercise.")),
        Column(_("First pass"), attrgetter("newly_passed"), definition=_("Whether the learner had no pass before.")),
        number("XP", attrgetter("xp"), _("What those checks would have paid, less what is already paid.")),
        number(_("Streak days"), attrgetter("streak_days"), _("Days that now count for the learner’s streak.")),
        number(_("Lives"), attrgetter("lives"), _("Lives lost to checks that should have cost none.")),
    ]
    return Table("regrade", _("What each learner gets"), columns, regrade.grants)
