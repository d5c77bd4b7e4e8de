from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import Cohort, Membership, User
from academy.accounts.searching import by_name
from academy.accounts.time_zones import time_zone_names
from academy.site.forms import EditForm


def _zones() -> list[tuple[str, Any]]:
    return [("", _("Each learner’s own")), *((name, name.replace("_", " ")) for name in sorted(time_zone_names()))]


class NewCohortForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=120)


class CohortForm(EditForm, NewCohortForm):
    is_open = forms.BooleanField(label=_("Anyone with the link or the code can join"), required=False)
    lives_enabled = forms.BooleanField(
        label=_("Failed checks of a lab cost lives"),
        required=False,
        help_text=_("Turn this off, and these learners never have to wait for a life, in any course."),
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone of its deadlines"),
        choices=_zones,
        required=False,
        help_text=_("A change moves every deadline to the same time on that zone’s clock, and marks follow."),
    )

    def __init__(self, cohort: Cohort, data: Any = None) -> None:
        super().__init__(data, initial={name: getattr(cohort, name) for name in CohortForm.base_fields})
        self.cohort = cohort

    def clean_time_zone(self) -> str:
        # A script that knows nothing of this field must not move the deadlines.
        return str(self.cleaned_data["time_zone"] if "time_zone" in self.data else self.cohort.time_zone)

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
