"""Search results: the lessons that this visitor may read, each with its best passages and their matches marked."""

import re
from dataclasses import dataclass

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from academy.accounts.access import access_to
from academy.accounts.roles import Visitor
from academy.content.library import Library
from academy.content.records import Course, Lesson, Passage
from academy.content.search import search
from academy.content.text import fold

MAX_QUERY_CHARACTERS = 200
_MAX_LESSONS = 50
_PASSAGES_PER_LESSON = 2
_WORD = re.compile(r"(\w+)")
_LENGTH = 220
_LEAD_IN = 60
# Enough of a word to mark its plural and its other forms too.
_STEM = 5


@dataclass(frozen=True)
class Match:
    anchor: str
    heading_html: str
    excerpt_html: str


@dataclass(frozen=True)
class Result:
    course: Course
    lesson: Lesson
    matches: tuple[Match, ...]


def results_for(library: Library, visitor: Visitor, query: str, language: str) -> list[Result]:
    if not query:
        return []
    readable = [course for course in library.courses if access_to(visitor, course).read]
    places = {lesson.id: (course, lesson) for course in readable for lesson in course.lessons}
    passages: dict[str, list[Passage]] = {}
    for hit in search([lesson for _, lesson in places.values()], query, language):
        passages.setdefault(hit.lesson.id, []).append(hit.passage)
    return [
        Result(*places[lesson_id], tuple(_match(passage, query) for passage in found[:_PASSAGES_PER_LESSON]))
        for lesson_id, found in list(passages.items())[:_MAX_LESSONS]
    ]


def _match(passage: Passage, query: str) -> Match:
    return Match(passage.anchor, marked(passage.heading, query), excerpt(passage.text, query))


def excerpt(text: str, query: str) -> SafeString:
    text = " ".join(text.split())
    stems = _stems(query)
    first = next((word.start() for word in _WORD.finditer(text) if fold(word[0]).startswith(stems)), 0)
    start = text.rfind(" ", 0, max(first - _LEAD_IN, 0)) + 1
    end = text.find(" ", start + _LENGTH)
    return marked(("… " if start else "") + (text[start:] if end < 0 else f"{text[start:end]} …"), query)


def marked(text: str, query: str) -> SafeString:
    stems = _stems(query)
    parts = _WORD.split(text)
    return mark_safe(
        "".join(
            format_html("<mark>{}</mark>", part) if fold(part).startswith(stems) else escape(part) for part in parts
        )
    )


def _stems(query: str) -> tuple[str, ...]:
    words = _WORD.findall(fold(query))
    # Short words are mostly articles, unless they are all there is.
    return tuple(word[:_STEM] for word in [word for word in words if len(word) > 3] or words)
