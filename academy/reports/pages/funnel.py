from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from academy.reports import cells
from academy.reports.charts import stacked_bar
from academy.reports.exports import page_or_export
from academy.reports.figures.counting import Share
from academy.reports.figures.funnel import Funnel, Step, funnel_of
from academy.reports.filters import FunnelFilter
from academy.reports.pages.filtering import filtered_report
from academy.reports.scope import Scope
from academy.reports.tables import Column, Table, number, share


@filtered_report(FunnelFilter)
def funnel(request: HttpRequest, form: FunnelFilter) -> HttpResponseBase:
    scope = form.scope()
    figures = funnel_of(scope)
    bars = [
        {
            "step": step,
            "title": cells.lesson_title(scope.library, step.lesson_id),
            "url": cells.lesson_url(step.lesson_id, scope.cohort),
            "bar": stacked_bar([step.completed, step.started - step.completed], figures.started),
            "is_worst": step == figures.worst,
        }
        for step in figures.steps
    ]
    context = {"form": form, "scope": scope, "funnel": figures, "bars": bars}
    return page_or_export(request, "reports/funnel.html", context, _table(scope, figures))


def _table(scope: Scope, figures: Funnel) -> Table[Step]:
    columns: list[Column[Step]] = [
        cells.lesson_column(scope.library, lambda step: step.lesson_id, scope.cohort),
        number(
            _("Started"),
            lambda step: step.started,
            _("Learners who checked code, answered a question or completed the lesson."),
        ),
        share(
            _("Completed"),
            lambda step: Share(step.completed, step.started),
            _("Of those who started the lesson, those who completed it."),
        ),
        number(
            _("Stopped here"),
            lambda step: step.stopped,
            _("Learners who have stopped, counted at the furthest lesson that they started."),
        ),
    ]
    return Table("funnel", _("Course funnel"), columns, figures.steps)
