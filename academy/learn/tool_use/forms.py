"""What the panel posts to start a model, and to stop it."""

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from academy.learn.workbench.forms import PastedTextField

MOST_REQUEST_CHARACTERS = 500


class RunForm(forms.Form):
    run = forms.SlugField(min_length=16, max_length=64)

    @classmethod
    def posted(cls, request: HttpRequest) -> dict[str, str]:
        """Raises ValidationError."""
        form = cls(request.POST)
        if not form.is_valid():
            raise forms.ValidationError([str(message) for messages in form.errors.values() for message in messages])
        return form.cleaned_data


class WatchForm(RunForm):
    request = PastedTextField(
        max_length=MOST_REQUEST_CHARACTERS,
        error_messages={
            "required": _("Write what the user asks for first."),
            "max_length": _("A request can have %(limit_value)d characters. Shorten it."),
        },
    )
