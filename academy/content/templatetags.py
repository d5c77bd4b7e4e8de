"""The template library that `{% load site %}` loads."""

from django import template
from django.utils.translation import get_language

from academy.content.text import Text

register = template.Library()


@register.filter
def localized(words: Text | str) -> str:
    """A Text in the page's language. Anything else, such as a missing variable, passes through."""
    return words.to(get_language() or "en") if isinstance(words, Text) else words
