"""Words in several languages, and words without their accents."""

import unicodedata
from collections.abc import Iterator, Mapping


class Text(Mapping[str, str]):
    """Words by language code, such as `Text("Yes", "Sí", **{"pt-br": "Sim"})`. It holds no empty translation."""

    __slots__ = ("_words",)

    def __init__(self, en: str = "", es: str = "", **others: str) -> None:
        self._words = {language: words for language, words in {"en": en, "es": es, **others}.items() if words}

    @property
    def en(self) -> str:
        return self._words.get("en", "")

    @property
    def es(self) -> str:
        return self._words.get("es", "")

    def to(self, language: str) -> str:
        """The words in that language, or else in its base language, or else in the first that they are written in."""
        words = self._words
        return words.get(language) or words.get(language.partition("-")[0]) or next(iter(words.values()), "")

    def to_json(self) -> dict[str, str]:
        """What `Text(**data)` reads back. Exports promise the keys `en` and `es`, even when they are empty."""
        return {"en": "", "es": "", **self._words}

    def __getitem__(self, language: str) -> str:
        return self._words[language]

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def __hash__(self) -> int:
        return hash(frozenset(self._words.items()))

    def __repr__(self) -> str:
        return f"Text(**{self._words!r})"


def fold(text: str) -> str:
    """The text without case or accents, for comparing."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
