"""Words that exist in every language of the site."""

import unicodedata
from dataclasses import dataclass

LANGUAGES = ("en", "es")


@dataclass(frozen=True, slots=True)
class Text:
    en: str = ""
    es: str = ""

    def to(self, language: str) -> str:
        """The words in that language, or in the other when they have not been translated."""
        return (self.es or self.en) if language.startswith("es") else (self.en or self.es)

    def __bool__(self) -> bool:
        return bool(self.en or self.es)


def fold(text: str) -> str:
    """The text without case or accents, for comparing."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
