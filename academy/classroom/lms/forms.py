from typing import Any

from django import forms
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from academy.accounts.assignments import assign_course, title_of
from academy.accounts.models import Assignment, Cohort
from academy.classroom.lms.courses import cohort_with_connection_code
from academy.content.library import current_library


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Connection code"), max_length=200, widget=forms.TextInput(attrs={"autocomplete": "off"})
    )

    def clean_code(self) -> None:
        cohort = cohort_with_connection_code(self.cleaned_data["code"])
        if cohort is None:
            raise forms.ValidationError(_("That is no connection code, or it is over a day old. Copy it again."))
        self.cohort = cohort


class ChoiceForm(forms.Form):
    """One of the cohort's assignments, or a course to assign. A private course must be assigned on this site first."""

    work = forms.ChoiceField(label=_("What the link opens"))

    def __init__(self, cohort: Cohort, data: Any = None) -> None:
        super().__init__(data)
        self.cohort, library = cohort, current_library()
        self.assigned = {
            f"course:{each.course_id}" if each.whole_course else f"lessons:{each.pk}": each
            for each in cohort.assignments.all()
        }
        others = {f"course:{each.id}": each for each in library.courses if each.audience != "assigned"}
        groups = {
            _("Assignments"): [(key, title_of(each, library)) for key, each in self.assigned.items()],
            _("Other courses"): [
                (key, each.title.to(get_language())) for key, each in others.items() if key not in self.assigned
            ],
        }
        self.fields["work"].choices = [group for group in groups.items() if group[1]]  # type: ignore[attr-defined]

    def save(self) -> Assignment:
        key = self.cleaned_data["work"]
        return self.assigned.get(key) or assign_course(self.cohort, key.removeprefix("course:"))
