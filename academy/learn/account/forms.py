from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import User
from academy.accounts.time_zones import time_zone_names
from academy.progress.rewards import apply_settings
from academy.site import ratelimit
from academy.site.forms import EditForm

_GOALS = {10: _("Light: 10 XP"), 20: _("Steady: 20 XP"), 30: _("Serious: 30 XP"), 50: _("Intense: 50 XP")}


def _zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(time_zone_names())]


class SettingsForm(EditForm, forms.Form):
    display_name = forms.CharField(
        label=_("Name"), max_length=150, required=False, widget=forms.TextInput(attrs={"autocomplete": "name"})
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_zones,
        help_text=_("Your day ends at midnight there. A change leaves your past days as they are."),
    )
    daily_goal = forms.TypedChoiceField(label=_("Daily goal"), choices=_GOALS, coerce=int)

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, initial={name: getattr(user, name) for name in self.base_fields})
        self.user = user

    def save(self) -> None:
        for name, value in self.cleaned_data.items():
            setattr(self.user, name, value)
        self.user.time_zone_known = True
        self.user.save(update_fields=[*self.cleaned_data, "time_zone_known"])
        apply_settings(self.user, timezone.now())


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        label=_("New password"),
        strip=False,
        validators=[validate_password],
        help_text=_("At least 8 characters, and not a common password."),
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class DeleteAccountForm(forms.Form):
    """Asks for the password, or for the address where a provider signs the person in and there is no password."""

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        self.user = user
        if user.has_usable_password():
            widget = forms.PasswordInput(attrs={"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(label=_("Your password"), strip=False, widget=widget)
        else:
            self.fields["email"] = forms.EmailField(label=_("Your email"))

    def clean_password(self) -> None:
        if not ratelimit.allow(f"delete-account:{self.user.pk}", limit=10, per_seconds=300):
            raise forms.ValidationError(_("Too many failed attempts. Wait five minutes and try again."))
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your current password."))

    def clean_email(self) -> None:
        if self.cleaned_data["email"].lower() != self.user.email:
            raise forms.ValidationError(_("That is not this account’s email."))
