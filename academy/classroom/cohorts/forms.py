from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Q
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from academy.accounts import spreadsheets
from academy.accounts.models import Cohort, Membership, User
from academy.accounts.searching import by_name
from academy.content.library import current_library

_MAX_ROSTER_KB = 500


class NewCohortForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=120)


class CohortForm(NewCohortForm):
    is_open = forms.BooleanField(label=_("Anyone with the link or the code can join"), required=False)
    lives_enabled = forms.BooleanField(
        label=_("Failed checks of a lab cost lives"),
        required=False,
        help_text=_("Turn this off, and these learners never have to wait for a life, in any course."),
    )

    def __init__(self, cohort: Cohort, data: Any = None) -> None:
        super().__init__(data, initial={name: getattr(cohort, name) for name in CohortForm.base_fields})
        self.cohort = cohort

    def save(self) -> None:
        for name in CohortForm.base_fields:
            setattr(self.cohort, name, self.cleaned_data[name])
        self.cohort.save(update_fields=list(CohortForm.base_fields))


def _instructors() -> list[tuple[int, str]]:
    staff = User.objects.filter(Q(is_instructor=True) | Q(is_superuser=True)).order_by(by_name(), "pk")
    return [(user.pk, str(user)) for user in staff]


class AdminCohortForm(CohortForm):
    """Adds what only an admin may decide."""

    membership = forms.BooleanField(
        label=_("Its learners are members"),
        required=False,
        help_text=_("Members-only courses are open to them for as long as they are in the cohort."),
    )
    instructors = forms.TypedMultipleChoiceField(
        choices=_instructors,
        coerce=int,
        label=_("Instructors"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, cohort: Cohort, data: Any = None) -> None:
        super().__init__(cohort, data)
        self.initial["membership"] = hasattr(cohort, "membership")
        self.initial["instructors"] = list(cohort.instructors.values_list("pk", flat=True))

    @transaction.atomic
    def save(self) -> None:
        super().save()
        self.cohort.instructors.set(self.cleaned_data["instructors"])
        if self.cleaned_data["membership"]:
            Membership.objects.get_or_create(cohort=self.cohort)
        else:
            Membership.objects.filter(cohort=self.cohort).delete()


def _courses() -> list[tuple[str, str]]:
    return [(course.id, course.title.to(get_language())) for course in current_library().courses]


class AssignmentForm(forms.Form):
    course_id = forms.ChoiceField(label=_("Course"), choices=_courses)
    due_on = forms.DateField(
        label=_("Due date (optional)"),
        required=False,
        widget=forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"}),
    )


class RosterForm(forms.Form):
    file = forms.FileField(
        label=_("A CSV or text file"),
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,text/*"}),
    )
    text = forms.CharField(
        label=_("Or paste the rows"),
        required=False,
        # Blank lines at the top count towards the line that an error names.
        strip=False,
        max_length=_MAX_ROSTER_KB * 1000,
        widget=forms.Textarea(attrs={"rows": 8, "spellcheck": "false", "wrap": "off"}),
    )

    def clean_file(self) -> str | None:
        upload = self.cleaned_data["file"]
        if upload is None:
            return None
        if upload.size > _MAX_ROSTER_KB * 1000:
            message = _("This file is over %(size)s KB. Keep only the name and email columns, or split it.")
            raise forms.ValidationError(message, params={"size": _MAX_ROSTER_KB})
        try:
            return spreadsheets.decode(upload.read())
        except spreadsheets.UnreadableFileError as error:
            raise forms.ValidationError(str(error)) from error

    @property
    def roster_text(self) -> str:
        uploaded: str | None = self.cleaned_data["file"]
        return self.cleaned_data["text"] if uploaded is None else uploaded
