"""The list of cohorts, and a cohort's learners and invitations."""

from dataclasses import replace
from operator import attrgetter

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from academy.accounts.cohorts import may_reset_password
from academy.accounts.models import Cohort, Enrolment, Invitation
from academy.accounts.searching import Folded, by_name
from academy.reports import cells
from academy.reports.tables import Column, Table, number

_PER_PAGE = 50


def cohort_table(cohorts: QuerySet[Cohort]) -> Table[Cohort]:
    def html(cohort: Cohort) -> SafeString:
        badges = mark_safe(render_to_string("classroom/cohorts/_badges.html", {"cohort": cohort}))
        return format_html("{} {}", cells.link(reverse("cohort", args=[cohort.pk]), cohort.name), badges)

    columns: list[Column[Cohort]] = [
        Column(_("Name"), attrgetter("name"), html),
        Column(_("Members"), lambda cohort: hasattr(cohort, "membership"), on_screen=False),
        Column(_("Lives off"), lambda cohort: not cohort.lives_enabled, on_screen=False),
        Column(_("Closed to joining"), lambda cohort: not cohort.is_open, on_screen=False),
        number(_("Learners"), attrgetter("size")),
        Column(_("Instructors"), lambda cohort: ", ".join(each.name for each in cohort.current_instructors) or None),
    ]
    # A join would count every cohort's learners before it cut a page.
    size = Enrolment.objects.filter(cohort=OuterRef("pk")).values("cohort").annotate(size=Count("pk")).values("size")
    rows = (
        cohorts.annotate(size=Coalesce(Subquery(size), 0)).select_related("membership").order_by(Folded("name"), "pk")
    )
    return Table("cohorts", _("Cohorts"), columns, rows.prefetch_related("instructors"), _PER_PAGE)


def roster_table(request: HttpRequest, cohort: Cohort) -> Table[Enrolment]:
    def actions(enrolment: Enrolment) -> SafeString:
        context = {"cohort": cohort, "learner": enrolment.user, "may_reset": may_reset_password(enrolment)}
        template = "classroom/cohorts/_learner_actions.html"
        return mark_safe(render_to_string(template, context, request))

    learner, *exported = cells.learner_columns(attrgetter("user"))

    def name(enrolment: Enrolment) -> SafeString:
        return with_student_number(learner.html(enrolment) if learner.html else "", enrolment.student_number)

    columns: list[Column[Enrolment]] = [
        replace(learner, html=name),
        *exported,
        cells.last_seen_column(attrgetter("user")),
        Column(_("Way in"), lambda enrolment: enrolment.get_origin_display(), actions, heading=actions_heading()),
        Column(_("Student number"), attrgetter("student_number"), on_screen=False),
        Column(_("Switched off"), lambda enrolment: not enrolment.user.is_active, on_screen=False),
    ]
    rows = cohort.enrolments.select_related("user").order_by(by_name("user__").asc(nulls_last=True), "pk")
    return Table("roster", _("Learners"), columns, rows, _PER_PAGE)


def invitation_table(request: HttpRequest, cohort: Cohort) -> Table[Invitation]:
    """What the roster said of each invited learner. Nothing here comes from their account."""

    def name(invitation: Invitation) -> SafeString:
        html = cells.noted(invitation.name or invitation.email, invitation.name and invitation.email)
        return with_student_number(html, invitation.student_number)

    def withdraw(invitation: Invitation) -> SafeString:
        return mark_safe(render_to_string("classroom/cohorts/_withdraw.html", {"invitation": invitation}, request))

    columns: list[Column[Invitation]] = [
        Column(_("Name"), attrgetter("name"), name),
        Column(_("Email"), attrgetter("email"), on_screen=False),
        Column(_("Student number"), attrgetter("student_number"), withdraw, heading=actions_heading()),
    ]
    return Table("invitations", _("Invited"), columns, cohort.invitations.order_by(Folded("name"), "email"), _PER_PAGE)


def with_student_number(name: str, student_number: str) -> SafeString:
    """The number goes under the name, since a phone has no room for another column."""
    return cells.noted(name, student_number and _("No. %(number)s") % {"number": student_number})


def actions_heading() -> SafeString:
    return format_html('<span class="visually-hidden">{}</span>', _("Actions"))
