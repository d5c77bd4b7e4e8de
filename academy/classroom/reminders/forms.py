from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import Cohort
from academy.site.forms import EditForm


class MailForm(EditForm, forms.Form):
    sends_reminders = forms.BooleanField(
        label=_("Remind those who have not finished, a day before each deadline"), required=False
    )
    language = forms.ChoiceField(label=_("Language of the mail"), choices=lambda: settings.LANGUAGES)

    def __init__(self, cohort: Cohort, data: Any = None) -> None:
        stored = {"sends_reminders": cohort.sends_reminders, "language": cohort.language or settings.LANGUAGE_CODE}
        super().__init__(data, initial=stored)
        self.cohort = cohort

    def save(self) -> None:
        Cohort.objects.filter(pk=self.cohort.pk).update(**self.cleaned_data)
