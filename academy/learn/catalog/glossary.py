"""The glossary's entries, each with the lessons that say most about its term."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from academy.content.records import Lesson, Term
from academy.content.search import stems

_MOST_LESSONS = 2
_TITLE_WEIGHT = 20
_HEADING_WEIGHT = 5


@dataclass(frozen=True)
class Entry:
    term: Term
    lessons: tuple[Lesson, ...]


def entries_for(terms: Sequence[Term], lessons: Sequence[Lesson], language: str) -> list[Entry]:
    names = tuple(term.name for term in terms)
    uses = [(lesson, _uses_in(lesson, names, language)) for lesson in lessons]
    entries = []
    for term in terms:
        # A term that is in a heading is taught there, and the first lesson to teach it is the place to start.
        ranked = sorted(uses, key=lambda each: -min(each[1][term.name], _TITLE_WEIGHT))
        entries.append(Entry(term, tuple(lesson for lesson, counts in ranked[:_MOST_LESSONS] if counts[term.name])))
    return entries


def _uses_in(lesson: Lesson, names: tuple[str, ...], language: str) -> Counter[str]:
    page = lesson.page(language)
    parts = (
        (page.title, _TITLE_WEIGHT),
        *((section.heading, _HEADING_WEIGHT) for section in page.sections),
        *((section.text, 1) for section in (*page.sections, *page.faq)),
    )
    return _weighed(names, parts, page.language)


@lru_cache(maxsize=1024)
def _weighed(names: tuple[str, ...], parts: tuple[tuple[str, int], ...], language: str) -> Counter[str]:
    phrases = {name: _phrase(name, language) for name in names}
    longest_first = sorted({phrase for phrase in phrases.values() if phrase.strip()}, key=len, reverse=True)
    counts: Counter[str] = Counter()
    for text, weight in parts:
        stemmed = _phrase(text, language)
        for phrase in longest_first:
            counts[phrase] += weight * stemmed.count(phrase)
            # A "cancel scope" is not also a "scope".
            stemmed = stemmed.replace(phrase, " | ")
    return Counter({name: counts[phrase] for name, phrase in phrases.items()})


def _phrase(text: str, language: str) -> str:
    return f" {' '.join(stems(text, language))} "
