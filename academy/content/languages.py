"""The site's languages. A language exists when `locale/` has a catalogue for it: see docs/authoring.md."""

from django.apps import apps
from django.conf import settings
from django.utils import translation
from django.utils.functional import lazy
from django.utils.text import format_lazy

from academy.content.records import Words
from academy.content.text import Text


def known_languages() -> tuple[str, ...]:
    """Every language whose files are read. A lesson's original is the first of these that it is written in."""
    return settings.KNOWN_LANGUAGES


def offered_languages() -> tuple[str, ...]:
    """The languages that visitors can choose, and that authors are asked for. The first is the default."""
    return tuple(code for code, _name in settings.LANGUAGES)


def language_name(code: str) -> str:
    """The language's name in the active language, as it is written in the middle of a sentence."""
    # Babel is slow to import, and few requests name a language.
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(code, sep="-").get_display_name(translation.to_locale(translation.get_language())) or code
    except (UnknownLocaleError, ValueError):
        return code


def worded(message: str, /, **values: object) -> Words:
    """A message of the catalogues with its `{names}` filled in, translated only when it is read."""
    return format_lazy(translation.gettext_lazy(message), **values)


def lazy_words(text: Text) -> Words:
    """The text in whichever language is active when it is read."""
    return lazy(lambda: text.to(translation.get_language() or ""), str)()


def in_every_language(words: Text | str) -> Text:
    """Complete English words from the catalogues, for a text that is stored and shown later in any language."""
    text = Text(words) if isinstance(words, str) else words
    found = {}
    # The grader also runs with no site around it, and so with no catalogues.
    for language in known_languages() if apps.ready and text.en else ():
        if language not in text:
            with translation.override(language):
                found[language] = translation.gettext(text.en)
    return Text(**text, **{language: each for language, each in found.items() if each != text.en})
