"""Finding and sorting people by name, whatever its accents and case, alike on SQLite and PostgreSQL."""

import re
import unicodedata
from typing import Any

from django import forms
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import CharField, Q, QuerySet, Transform, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import User

# The combining accents, as a pattern that both Python and PostgreSQL read.
_ACCENTS = r"[\u0300-\u036f]"
# Unicode does not split these into a letter and an accent.
_STROKED, _PLAIN = "ØøŁłĐđı", "oollddi"


class Folded(Transform):
    """Text in lower case and without accents. As the lookup `folded`, it folds both sides of a comparison.

    Django's `unaccent` would need an extension on PostgreSQL, and does not exist on SQLite.
    """

    lookup_name = "folded"
    function = "academy_fold"
    bilateral = True

    def as_postgresql(self, compiler: Any, connection: BaseDatabaseWrapper, **extra: Any) -> Any:
        unaccented = f"regexp_replace(normalize(%(expressions)s, NFKD), '{_ACCENTS}', '', 'g')"
        return self.as_sql(compiler, connection, template=f"lower(translate({unaccented}, '{_STROKED}', '{_PLAIN}'))")


def add_fold_function(connection: BaseDatabaseWrapper, **_details: Any) -> None:
    """Receives `connection_created`, and gives SQLite the function that `Folded` calls."""
    if connection.vendor == "sqlite":
        connection.connection.create_function(Folded.function, 1, _fold, deterministic=True)


def search_field() -> forms.CharField:
    return forms.CharField(label=_("Name or email"), required=False, max_length=254, widget=forms.SearchInput)


def matching(people: QuerySet[User], search: str) -> QuerySet[User]:
    """Filter people to those who have every word in their name or their address."""
    for word in search.split():
        people = people.filter(Q(display_name__folded__contains=word) | Q(email__folded__contains=word))
    return people


def by_name(prefix: str = "") -> Folded:
    """What to order people by: their name, or else their address. `prefix` leads to the user, as "user__" does."""
    return Folded(Coalesce(NullIf(f"{prefix}display_name", Value("")), f"{prefix}email", output_field=CharField()))


def _fold(text: str | None) -> str | None:
    if text is None or text.isascii():
        return text and text.lower()
    return re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text)).translate(str.maketrans(_STROKED, _PLAIN)).lower()
