"""The filters above each report, read from the query string."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import wraps
from typing import Any, cast

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from academy.accounts.roles import cohorts_visible_to, current_user, is_admin, role_required
from academy.accounts.searching import Folded, search_field
from academy.content.library import current_library
from academy.reports.scope import Period, Scope

_USUAL_DAYS = 30
_MOST_DAYS = 366
_YEARS = range(2000, 2200)

_View = Callable[..., HttpResponseBase]


def _choice(label: Any, unknown: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, error_messages={"invalid_choice": unknown})


def _offer(form: forms.Form, name: str, choices: dict[str, Any]) -> None:
    cast(forms.ChoiceField, form.fields[name]).choices = choices


class _DayField(forms.DateField):
    default_error_messages = {"invalid": _("Write a date as year, month and day, such as 2026-03-31.")}

    def __init__(self, label: Any) -> None:
        widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
        # Only this form, since 03/04 is a different day in each language.
        super().__init__(label=label, required=False, input_formats=["%Y-%m-%d"], widget=widget)

    def validate(self, value: date | None) -> None:
        if value and value.year not in _YEARS:
            raise forms.ValidationError(self.error_messages["invalid"])


class CohortFilter(forms.Form):
    cohort = _choice(_("Cohort"), _("You have no such cohort. Choose one from the list."))

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET.dict())
        self.viewer, self.library = current_user(request), current_library()
        cohorts = cohorts_visible_to(self.viewer).order_by(Folded("name"), "pk")
        self.cohorts = {str(cohort.pk): cohort for cohort in cohorts}
        everyone = _("All learners") if is_admin(self.viewer) else _("All my cohorts")
        _offer(self, "cohort", {"": everyone, **self.cohorts})

    def scope(self) -> Scope:
        course_id = self.cleaned_data.get("course")
        course = self.library.course(course_id) if course_id else None
        cohort = self.cohorts.get(self.cleaned_data["cohort"])
        return Scope(self.viewer, self.library, timezone.now(), course, cohort)

    def _assume(self, name: str, value: str) -> None:
        """Fill an empty field, so that the form shows what the report really covers."""
        self.data = {**self.data, name: self.data.get(name) or value}


class CourseFilter(CohortFilter):
    course = _choice(_("Course"), _("There is no such course. Choose one from the list."))

    field_order = ["q", "course", "cohort"]
    needs_course = False

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        titles = {course.id: course.title.to(get_language()) for course in self.library.courses}
        if self.needs_course and titles:
            self._assume("course", next(iter(titles)))
            _offer(self, "course", titles)
        else:
            _offer(self, "course", {"": _("All courses"), **titles})


class FunnelFilter(CourseFilter):
    needs_course = True


class GradebookFilter(CourseFilter):
    q = search_field()
    sort = forms.ChoiceField(
        required=False,
        widget=forms.HiddenInput,
        choices={sign + key: key for key in ("name", "completed", "seen") for sign in ("", "-")},
        error_messages={"invalid_choice": _("The gradebook sorts by name, completed or seen.")},
    )


class OverviewFilter(CourseFilter):
    since = _DayField(_("First day"))
    until = _DayField(_("Last day"))

    def clean(self) -> None:
        if self.errors:
            return
        named_end = self.cleaned_data["until"] or timezone.localdate()
        since = self.cleaned_data["since"] or named_end - timedelta(days=_USUAL_DAYS - 1)
        until = self.cleaned_data["until"] or self.scope().last_day_of_work(named_end)
        if since > until:
            self.add_error("since", _("The first day comes after the last day."))
        elif (named_end - since).days >= _MOST_DAYS:
            self.add_error("since", _("Choose a period of one year at most."))
        self.period = Period(since, until)
        self._assume("since", since.isoformat())
        self._assume("until", until.isoformat())


class TimelineFilter(forms.Form):
    lesson = _choice(_("Lesson"), _("This learner has no work in that lesson. Choose one from the list."))
    show = forms.ChoiceField(label=_("Show"), required=False, choices={"": _("Everything"), "checks": _("Checks only")})

    def __init__(self, request: HttpRequest, lessons: dict[str, str]) -> None:
        super().__init__(request.GET)
        _offer(self, "lesson", {"": _("All lessons"), **lessons})


def filtered_report(form_class: type[CohortFilter]) -> Callable[[_View], _View]:
    """For instructors and admins. The view gets valid filters; bad ones get their message, and never figures."""

    def decorate(view: _View) -> _View:
        @role_required("instructor")
        @require_safe
        @wraps(view)
        def report(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            form = form_class(request)
            if not form.is_valid():
                return refuse(request, form)
            return view(request, form, **arguments)

        return report

    return decorate


def refuse(request: HttpRequest, form: object) -> HttpResponseBase:
    return render(request, "reports/bad_filters.html", {"form": form}, status=400)
