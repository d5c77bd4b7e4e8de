from datetime import date, datetime, time
from typing import Any

from django import forms
from django.db import transaction
from django.utils.functional import cached_property
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from academy.accounts.assignments import assign_course, require_room_for_assignment, set_lessons
from academy.accounts.cohorts import lock_cohort
from academy.accounts.models import Assignment, Cohort
from academy.accounts.models.assignments import END_OF_DAY, FIRST_DUE_DATE, LAST_DUE_DATE, Due
from academy.content.library import current_library
from academy.site.forms import EditForm


class DueDateField(forms.DateField):
    def __init__(self, **options: Any) -> None:
        attrs = {"type": "date", "min": FIRST_DUE_DATE.isoformat(), "max": LAST_DUE_DATE.isoformat()}
        super().__init__(required=False, widget=forms.DateInput(format="%Y-%m-%d", attrs=attrs), **options)

    def validate(self, value: date | None) -> None:
        if value and not FIRST_DUE_DATE <= value <= LAST_DUE_DATE:
            message = _("Write the year with four digits, from %(first)s to %(last)s.")
            raise forms.ValidationError(message, params={"first": FIRST_DUE_DATE.year, "last": LAST_DUE_DATE.year})


class DueTimeField(forms.TimeField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.TimeInput(format="%H:%M", attrs={"type": "time"}), **options)

    def clean(self, value: Any) -> time:
        typed: time | None = super().clean(value)
        return END_OF_DAY if typed is None else typed.replace(second=0, microsecond=0)


def due_fields(due: Due) -> dict[str, Any]:
    """Initial values for the two fields above. The time is text, so that an EditForm finds it equal to what is sent."""
    return {"due_on": due.due_on, "due_time": f"{due.due_time:%H:%M}"}


def _courses() -> list[tuple[str, str]]:
    return [(course.id, course.title.to(get_language())) for course in current_library().courses]


class AssignCourseForm(forms.Form):
    """Assigns a whole course, or changes its due date. A date that is left blank keeps the one that is stored."""

    course_id = forms.ChoiceField(label=_("Course"), choices=_courses)
    due_on = DueDateField(label=_("Due date (optional)"))
    no_due_date = forms.BooleanField(required=False, widget=forms.HiddenInput)
    dates_shown = forms.JSONField(required=False, widget=forms.HiddenInput)

    def __init__(self, cohort: Cohort, data: Any = None) -> None:
        super().__init__(data)
        self.cohort = cohort
        self.whole_courses = cohort.assignments.filter(whole_course=True)

    @cached_property
    def stored_dates(self) -> dict[str, str]:
        """What the page sends back as `dates_shown`, by course."""
        return {item.course_id: item.due_on.isoformat() for item in self.whole_courses if item.due_on}

    def clean(self) -> None:
        if self.errors or "dates_shown" not in self.data or not self._changes():
            return
        course_id, shown = self.cleaned_data["course_id"], self.cleaned_data["dates_shown"]
        seen = shown.get(course_id) if isinstance(shown, dict) else None
        stored = self.stored_dates.get(course_id)
        if stored not in (None, seen, str(self.cleaned_data["due_on"])):
            raise forms.ValidationError(
                _("Someone changed this course’s due date after you opened the page. It is shown above.")
            )

    @transaction.atomic
    def save(self) -> Assignment:
        assignment = assign_course(self.cohort, self.cleaned_data["course_id"])
        self.whole_courses.filter(pk=assignment.pk).update(**self._changes())
        return assignment

    def _changes(self) -> dict[str, date | None]:
        due_on = self.cleaned_data["due_on"]
        return {"due_on": due_on} if due_on or self.cleaned_data["no_due_date"] else {}


class AssignmentForm(EditForm, forms.Form):
    """Everything about one assignment, which need not be stored yet."""

    title = forms.CharField(
        label=_("Title (optional)"),
        max_length=120,
        required=False,
        help_text=_("Without one, it is named after its course or its lessons."),
    )
    lessons = forms.MultipleChoiceField(
        label=_("Lessons"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one lesson.")},
    )
    due_on = DueDateField(label=_("Due date (optional)"))
    due_time = DueTimeField(label=_("Due time"))
    late_credit = forms.IntegerField(
        label=_("Credit for a late lesson (%)"),
        min_value=0,
        max_value=100,
        help_text=_(
            "With 100, late work is only labelled. With 0, it earns nothing. The lessons stay open either way."
        ),
    )
    hide_solutions = forms.BooleanField(
        label=_("Hide the solutions from this cohort"),
        required=False,
        help_text=_("Also after a pass, until you turn this off. Hints and the tutor stay."),
    )

    def __init__(self, assignment: Assignment, data: Any = None) -> None:
        initial = {name: getattr(assignment, name) for name in self.base_fields} | due_fields(assignment)
        super().__init__(data, initial=initial)
        self.assignment = assignment
        course = current_library().course(assignment.course_id)
        lessons = course.lessons if course else ()
        self.in_course = {lesson.id: f"{lesson.position}. {lesson.title.to(get_language())}" for lesson in lessons}
        gone = _("%(lesson)s (no longer in this course)")
        others = {each: gone % {"lesson": each} for each in assignment.lessons if each not in self.in_course}
        self.choices = self.in_course | others
        self.fields["lessons"].choices = self.choices  # type: ignore[attr-defined]

    @transaction.atomic
    def save(self, *, now: datetime) -> Assignment:
        assignment, is_new = self.assignment, self.assignment.pk is None
        lock_cohort(assignment.cohort)
        if is_new:
            require_room_for_assignment(assignment.cohort)
        for name in ("title", "due_on", "due_time", "late_credit", "hide_solutions"):
            setattr(assignment, name, self.cleaned_data[name])
        if is_new or "lessons" in self.changed_data:
            chosen = [lesson_id for lesson_id in self.choices if lesson_id in self.cleaned_data["lessons"]]
            set_lessons(assignment, chosen, now=now)
            twins = assignment.cohort.assignments.filter(course_id=assignment.course_id, whole_course=True)
            assignment.whole_course = chosen == list(self.in_course) and not twins.exclude(pk=assignment.pk).exists()
        assignment.save()
        return assignment
