"""The filters above each report, read from the query string."""

from collections.abc import Mapping
from datetime import date, timedelta
from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import Cohort
from academy.accounts.roles import cohorts_visible_to, current_user, is_admin
from academy.content.library import current_library
from academy.reports.figures.activity import Period
from academy.reports.markup import markup
from academy.reports.scope import Scope
from academy.reports.searching import search_field

_USUAL_DAYS = 30
_MOST_DAYS = 366
_YEARS = range(2000, 2200)


class _Select(forms.Widget):
    """Django renders two templates for each option, which with hundreds of cohorts takes longer than the report."""

    options: Mapping[str, str] = {}

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        options = "".join(
            f'<option value="{escape(key)}"{" selected" if key == value else ""}>{escape(label)}</option>'
            for key, label in self.options.items()
        )
        return markup('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), SafeString(options))


class _Choice(forms.CharField):
    """One of the options that its form gives to its widget, or none."""

    widget = _Select

    def __init__(self, label: Any, unknown: Any) -> None:
        super().__init__(label=label, required=False, error_messages={"invalid_choice": unknown})

    def validate(self, value: str) -> None:
        if value and value not in self.widget.options:
            raise forms.ValidationError(self.error_messages["invalid_choice"], code="invalid_choice")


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
    cohort = _Choice(_("Cohort"), _("You have no such cohort. Choose one from the list."))

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET.dict())
        self.viewer, self.library = current_user(request), current_library()
        names = {str(pk): name for pk, name in cohorts_visible_to(self.viewer).values_list("pk", "name")}
        everyone = gettext("All learners") if is_admin(self.viewer) else gettext("All my cohorts")
        self._offer("cohort", {"": everyone} | names)

    def scope(self) -> Scope:
        course_id = self.cleaned_data.get("course")
        course = self.library.course(course_id) if course_id else None
        cohort_id = self.cleaned_data["cohort"]
        cohort = get_object_or_404(Cohort, pk=cohort_id) if cohort_id else None
        return Scope(self.viewer, self.library, timezone.now(), course, cohort)

    def _offer(self, name: str, options: Mapping[str, str]) -> None:
        self.fields[name].widget.options = options

    def _assume(self, name: str, value: str) -> None:
        """Fill an empty field, so that the form shows what the report really covers."""
        self.data = {**self.data, name: self.data.get(name) or value}


class CourseFilter(CohortFilter):
    course = _Choice(_("Course"), _("There is no such course. Choose one from the list."))

    field_order = ["q", "course", "cohort"]
    needs_course = False

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        titles = {course.id: course.title.to(get_language()) for course in self.library.courses}
        if self.needs_course and titles:
            self._assume("course", next(iter(titles)))
            self._offer("course", titles)
        else:
            self._offer("course", {"": gettext("All courses")} | titles)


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
        until = self.cleaned_data["until"] or timezone.localdate()
        since = self.cleaned_data["since"] or until - timedelta(days=_USUAL_DAYS - 1)
        self.period = Period(since, until)
        self._assume("since", since.isoformat())
        self._assume("until", until.isoformat())
        if since > until:
            self.add_error("since", _("The first day comes after the last day."))
        elif (until - since).days >= _MOST_DAYS:
            self.add_error("since", _("Choose a period of one year at most."))


class TimelineFilter(forms.Form):
    lesson = _Choice(_("Lesson"), _("This learner has no work in that lesson. Choose one from the list."))
    show = forms.ChoiceField(label=_("Show"), required=False, choices={"": _("Everything"), "checks": _("Checks only")})

    def __init__(self, request: HttpRequest, lessons: dict[str, str]) -> None:
        super().__init__(request.GET)
        self.fields["lesson"].widget.options = {"": gettext("All lessons")} | lessons
