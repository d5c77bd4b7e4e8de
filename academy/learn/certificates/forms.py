from django import forms
from django.utils.translation import gettext_lazy as _


class PublishForm(forms.Form):
    name = forms.CharField(
        label=_("Your name, as it should appear"),
        max_length=150,
        widget=forms.TextInput(attrs={"autocomplete": "name"}),
    )
