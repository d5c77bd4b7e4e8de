from datetime import datetime
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import Adjustment, Assignment, User
from academy.classroom.assignments.forms import DueDateField, DueTimeField, due_fields
from academy.site.forms import EditForm


class AdjustmentForm(EditForm, forms.Form):
    due_on = DueDateField(label=_("Extension until"))
    due_time = DueTimeField(label=_("Due time"))
    percent = forms.IntegerField(
        label=_("Your own mark (%)"),
        min_value=0,
        max_value=100,
        required=False,
        help_text=_("It replaces the mark that was worked out, whatever the learner does next, until you clear it."),
    )
    comment = forms.CharField(
        label=_("Comment"),
        max_length=2000,
        required=False,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text=_("The learner reads this."),
    )

    def __init__(self, assignment: Assignment, learner: User, data: Any = None) -> None:
        stored = assignment.adjustments.filter(user=learner).first()
        self.adjustment = stored or Adjustment(assignment=assignment, user=learner, due_time=assignment.due_time)
        initial = {name: getattr(self.adjustment, name) for name in self.base_fields} | due_fields(self.adjustment)
        super().__init__(data, initial=initial)

    def clean(self) -> None:
        if self.errors:
            return
        typed, usual = self.cleaned_data, self.adjustment.assignment
        if typed["percent"] is not None and not typed["comment"]:
            self.add_error("comment", _("Say why you changed the mark."))
        # One that the cohort's own deadline has since overtaken may stay.
        is_new = (typed["due_on"], typed["due_time"]) != (self.adjustment.due_on, self.adjustment.due_time)
        if typed["due_on"] and is_new:
            if usual.due_on is None:
                self.add_error("due_on", _("This assignment has no due date to extend."))
            elif (typed["due_on"], typed["due_time"]) <= (usual.due_on, usual.due_time):
                self.add_error("due_on", _("An extension must end after the cohort’s deadline."))

    def save(self, instructor: User, *, now: datetime) -> None:
        values = self.cleaned_data | {"changed_by": instructor, "changed_at": now}
        self.adjustment.assignment.adjustments.update_or_create(user=self.adjustment.user, defaults=values)
