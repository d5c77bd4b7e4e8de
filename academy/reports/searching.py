"""Finding people by name or address."""

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import User


def search_field() -> forms.CharField:
    return forms.CharField(label=_("Name or email"), required=False, max_length=254, widget=forms.SearchInput)


def matching(people: QuerySet[User], search: str) -> QuerySet[User]:
    """Those who have every word in their name or their address."""
    for word in search.split():
        # SQLite ignores the case of ASCII letters only, so Ñ and ñ have to be asked for apart.
        found = Q()
        for form in {word, word.lower(), word.capitalize(), word.upper()}:
            found |= Q(display_name__icontains=form) | Q(email__icontains=form)
        people = people.filter(found)
    return people
