from django import forms
from django.utils.translation import gettext_lazy as _

from academy.accounts.searching import search_field

ROLE_NAMES = {"instructor": _("Instructor"), "author": _("Author"), "admin": _("Admin")}


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=ROLE_NAMES)


class GrantForm(RoleForm):
    email = forms.EmailField(label=_("Email"), max_length=254)
    keep_password = forms.BooleanField(
        label=_("I know who holds this account: keep its password"),
        required=False,
        help_text=_(
            "Anyone can sign up with an address that is not theirs. So a learner’s account that gets a role is "
            "signed out, and opens only with a new link."
        ),
    )

    field_order = ["email", "role", "keep_password"]


class SearchForm(forms.Form):
    q = search_field()
    show = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices={"": _("Every account"), "staff": _("Staff"), "members": _("Members")},
    )
