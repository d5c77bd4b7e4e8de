from django import forms
from django.utils.translation import gettext_lazy as _

from academy.progress.drafts import normalised
from academy.progress.problems import MAX_MESSAGE_CHARACTERS


class _PastedTextField(forms.CharField):
    def to_python(self, value: str | None) -> str | None:
        # Pasted output may hold a NUL, and a browser's own limit counts each CRLF as one character.
        return super().to_python(normalised(value or ""))


class ProblemForm(forms.Form):
    message = _PastedTextField(
        max_length=MAX_MESSAGE_CHARACTERS, error_messages={"required": _("Say what is wrong, in a line or two.")}
    )
