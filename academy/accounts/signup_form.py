"""What sign-up asks besides an address and a password. allauth imports this while it is still loading its own forms."""

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import User


class SignupFields(forms.Form):
    display_name = forms.CharField(
        label=_("Name (optional)"),
        max_length=150,
        required=False,
        widget=forms.TextInput(attrs={"autocomplete": "name"}),
    )

    def signup(self, request: HttpRequest, user: User) -> None:
        if name := self.cleaned_data["display_name"]:
            user.display_name = name
            user.save(update_fields=["display_name"])
