from django import forms
from django.utils.translation import gettext_lazy as _

from academy.learn.workbench.forms import PastedTextField
from academy.progress.problems import MAX_MESSAGE_CHARACTERS


class ProblemForm(forms.Form):
    message = PastedTextField(
        max_length=MAX_MESSAGE_CHARACTERS, error_messages={"required": _("Say what is wrong, in a line or two.")}
    )
