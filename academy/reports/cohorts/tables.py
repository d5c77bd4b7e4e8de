"""The list of cohorts, and a cohort's roster."""

from operator import attrgetter

from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from academy.accounts.cohorts import may_reset_password
from academy.accounts.models import Cohort, Enrolment
from academy.reports import cells
from academy.reports.markup import markup
from academy.reports.tables import Column, Table, number

_COHORTS_PER_PAGE = 50
_LEARNERS_PER_PAGE = 100


def cohort_table(cohorts: QuerySet[Cohort]) -> Table[Cohort]:
    def html(cohort: Cohort) -> SafeString:
        badges = mark_safe(render_to_string("reports/cohorts/_badges.html", {"cohort": cohort}))
        return markup("{} {}", cells.link(reverse("cohort", args=[cohort.pk]), cohort.name), badges)

    columns: list[Column[Cohort]] = [
        Column(_("Name"), attrgetter("name"), html),
        Column(_("Members"), lambda cohort: hasattr(cohort, "membership"), on_screen=False),
        Column(_("Lives off"), lambda cohort: not cohort.lives_enabled, on_screen=False),
        Column(_("Closed to joining"), lambda cohort: not cohort.is_open, on_screen=False),
        number(_("Learners"), attrgetter("size")),
        Column(_("Instructors"), lambda cohort: ", ".join(each.name for each in cohort.instructors.all()) or None),
    ]
    rows = cohorts.annotate(size=Count("enrolments")).select_related("membership").prefetch_related("instructors")
    return Table("cohorts", _("Cohorts"), columns, rows.order_by("name", "pk"), _COHORTS_PER_PAGE)


def roster_table(request: HttpRequest, cohort: Cohort) -> Table[Enrolment]:
    def actions(enrolment: Enrolment) -> SafeString:
        context = {"cohort": cohort, "learner": enrolment.user, "may_reset": may_reset_password(enrolment)}
        template = "reports/cohorts/_learner_actions.html"
        return mark_safe(render_to_string(template, context | {"csrf_token": get_token(request)}))

    columns: list[Column[Enrolment]] = [
        *cells.learner_columns(attrgetter("user")),
        cells.last_seen_column(attrgetter("user")),
        Column(
            _("Way in"),
            lambda enrolment: enrolment.get_origin_display(),
            actions,
            heading=markup('<span class="visually-hidden">{}</span>', _("Actions")),
        ),
    ]
    rows = cohort.enrolments.select_related("user").order_by("user__display_name", "user__email", "pk")
    return Table("roster", _("Learners"), columns, rows, _LEARNERS_PER_PAGE)
