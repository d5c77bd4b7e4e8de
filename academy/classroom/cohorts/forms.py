from datetime import date
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.functional import cached_property
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import Cohort, Membership, User
from academy.accounts.models.cohorts import FIRST_DUE_DATE, LAST_DUE_DATE
from academy.accounts.searching import by_name
from academy.content.library import current_library
from academy.site.forms import EditForm


class NewCohortForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=120)


class CohortForm(EditForm, NewCohortForm):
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
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in CohortForm.base_fields}
        Cohort.objects.filter(pk=self.cohort.pk).update(**changed)


def _instructors() -> QuerySet[User]:
    return User.objects.filter(Q(is_instructor=True) | Q(is_superuser=True)).order_by(by_name(), "pk")


class AdminCohortForm(CohortForm):
    """Adds what only an admin may decide."""

    membership = forms.BooleanField(
        label=_("Its learners are members"),
        required=False,
        help_text=_(
            "Members-only courses are open to them for as long as they are in the cohort. While it is open to joining, "
            "anyone with its code becomes a member."
        ),
    )
    instructors = forms.TypedMultipleChoiceField(
        choices=lambda: [(user.pk, str(user)) for user in _instructors()],
        coerce=int,
        label=_("Instructors"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, cohort: Cohort, data: Any = None) -> None:
        super().__init__(cohort, data)
        self.initial["membership"] = hasattr(cohort, "membership")
        self.initial["instructors"] = list(_instructors().filter(cohorts_taught=cohort).values_list("pk", flat=True))

    @transaction.atomic
    def save(self) -> None:
        super().save()
        # Not set(), which would also drop whoever has lost the role for now and so is not on the form.
        self.cohort.instructors.remove(*set(self.initial["instructors"]) - set(self.cleaned_data["instructors"]))
        self.cohort.instructors.add(*self.cleaned_data["instructors"])
        if self.cleaned_data["membership"]:
            Membership.objects.get_or_create(cohort=self.cohort)
        else:
            Membership.objects.filter(cohort=self.cohort).delete()


def _courses() -> list[tuple[str, str]]:
    return [(course.id, course.title.to(get_language())) for course in current_library().courses]


class AssignmentForm(forms.Form):
    """Assigns a course, or changes its due date. A date that is left blank keeps the one that is stored."""

    course_id = forms.ChoiceField(label=_("Course"), choices=_courses)
    due_on = forms.DateField(
        label=_("Due date (optional)"),
        required=False,
        widget=forms.DateInput(
            format="%Y-%m-%d",
            attrs={"type": "date", "min": FIRST_DUE_DATE.isoformat(), "max": LAST_DUE_DATE.isoformat()},
        ),
    )
    no_due_date = forms.BooleanField(required=False, widget=forms.HiddenInput)
    dates_shown = forms.JSONField(required=False, widget=forms.HiddenInput)

    def __init__(self, cohort: Cohort, data: Any = None) -> None:
        super().__init__(data)
        self.cohort = cohort

    @cached_property
    def stored_dates(self) -> dict[str, str]:
        """What the page sends back as `dates_shown`, by course."""
        return {item.course_id: item.due_on.isoformat() for item in self.cohort.assignments.all() if item.due_on}

    def clean_due_on(self) -> date | None:
        due_on: date | None = self.cleaned_data["due_on"]
        if due_on and not FIRST_DUE_DATE <= due_on <= LAST_DUE_DATE:
            message = _("Write the year with four digits, from %(first)s to %(last)s.")
            raise forms.ValidationError(message, params={"first": FIRST_DUE_DATE.year, "last": LAST_DUE_DATE.year})
        return due_on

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

    def save(self) -> None:
        self.cohort.assignments.update_or_create(course_id=self.cleaned_data["course_id"], defaults=self._changes())

    def _changes(self) -> dict[str, date | None]:
        due_on = self.cleaned_data["due_on"]
        return {"due_on": due_on} if due_on or self.cleaned_data["no_due_date"] else {}
