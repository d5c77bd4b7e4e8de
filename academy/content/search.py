"""Finding passages by their words, whatever their case and accents."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import snowballstemmer
from django.utils import translation

from academy.content.languages import language_name
from academy.content.records import Lesson, Passage
from academy.content.text import fold, word_set

_MAX_QUERY_WORDS = 32
_HEADING_WEIGHT = 3
_PREFIX_WEIGHT = 0.4
_MIN_PREFIX_LENGTH = 3
# The usual constants of BM25.
_SATURATION = 1.2
_LENGTH_PENALTY = 0.75

_WORD = re.compile(r"[^\W_]+")
_STOP_WORDS = word_set(
    "a an and are as at be but by can do does for from how i if in is it me my of on or should so that the this to "
    "was what when where which why will with you your "
    "al como con cual cuando de del donde el en es esta este esto la las le lo los mi o para pero por que se si su "
    "un una y"
)


@dataclass(frozen=True)
class Hit:
    lesson: Lesson
    passage: Passage
    score: float
    # Whether it holds every word of the query.
    is_complete: bool = False


def search(
    lessons: Iterable[Lesson], query: str, language: str, *, course_titles: Mapping[str, str] | None = None
) -> list[Hit]:
    """The passages that hold any word of the query, the best first. A word also finds those that begin with it.

    With `course_titles`, by course id, a lesson is also found by the title of its course.
    """
    words = _words_of(query)
    if not words:
        return []
    entries = []
    for lesson in lessons:
        page = lesson.page(language)
        titles = f"{page.title} {page.promise} {(course_titles or {}).get(lesson.course_id, '')}"
        # The opening passage stands for the lesson, so it answers to the title and the promise too.
        for index, passage in enumerate((*page.sections, *page.faq)):
            heading = f"{passage.heading} {titles}" if index == 0 else passage.heading
            counts = _count(heading, passage.text, page.language)
            uses = [_uses(_stem(word, page.language), counts) for word in words]
            entries.append((lesson, passage, counts.total(), uses))
    if not entries:
        return []
    average = sum(length for _, _, length, _ in entries) / len(entries) or 1
    holders = [sum(1 for *_, uses in entries if uses[index]) for index in range(len(words))]
    rarities = [math.log(1 + (len(entries) - count + 0.5) / (count + 0.5)) for count in holders]
    hits = []
    for lesson, passage, length, uses in entries:
        if found := sum(map(bool, uses)):
            damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * length / average)
            score = sum(
                rarity * use * (_SATURATION + 1) / (use + damping) for rarity, use in zip(rarities, uses, strict=True)
            )
            hits.append(Hit(lesson, passage, score * found / len(words), found == len(words)))
    return sorted(hits, key=lambda hit: -hit.score)


def holds(text: str, query: str, language: str) -> bool:
    """Whether a short text, such as a title, has every word of the query."""
    counts, words = _count("", text, language), _words_of(query)
    return bool(words) and all(_uses(_stem(word, language), counts) for word in words)


def stems(text: str, language: str) -> list[str]:
    """The text's words in order, in the form in which they are compared."""
    return [_stem(word, language) for word in _WORD.findall(fold(text))]


def _words_of(query: str) -> list[str]:
    words = _WORD.findall(fold(query[:2000]))
    return list(dict.fromkeys([word for word in words if word not in _STOP_WORDS] or words))[:_MAX_QUERY_WORDS]


def _uses(stem: str, counts: Counter[str]) -> float:
    if stem in counts or len(stem) < _MIN_PREFIX_LENGTH:
        return counts[stem]
    return _PREFIX_WEIGHT * sum(count for word, count in counts.items() if word.startswith(stem))


@lru_cache(maxsize=32_768)
def _count(heading: str, text: str, language: str) -> Counter[str]:
    words = _WORD.findall(fold(text)) + _WORD.findall(fold(heading)) * _HEADING_WEIGHT
    return Counter(_stem(word, language) for word in words)


@lru_cache(maxsize=32_768)
def _stem(word: str, language: str) -> str:
    algorithm = _algorithm_for(language)
    # A stemmer keeps its word as state, so threads cannot share one.
    return str(snowballstemmer.stemmer(algorithm).stemWord(word)) if algorithm else word


@cache
def _algorithm_for(language: str) -> str | None:
    """Snowball names its stemmers in English. A language that has none is searched by whole words and prefixes."""
    with translation.override("en"):
        words = _WORD.findall(language_name(language).lower())
    return next((word for word in words if word in snowballstemmer.algorithms()), None)
