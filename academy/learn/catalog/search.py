"""Search results: the courses, terms and lessons that this visitor may read, with their matches marked."""

import re
from dataclasses import dataclass

from django.conf import settings
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from academy.accounts.access import access_to
from academy.accounts.roles import Visitor
from academy.content.library import Library
from academy.content.records import Course, Lesson, Passage, Term
from academy.content.search import Hit, holds, search
from academy.content.text import fold

MAX_QUERY_CHARACTERS = 200
_MAX_LESSONS = 50
_MAX_TERMS = 3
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


@dataclass(frozen=True)
class Results:
    courses: tuple[Course, ...] = ()
    terms: tuple[Term, ...] = ()
    lessons: tuple[Result, ...] = ()
    # When no lesson here has every word: each other language in which some do, and how many.
    elsewhere: tuple[tuple[str, int], ...] = ()


def readable_courses(library: Library, visitor: Visitor) -> list[Course]:
    return [course for course in library.courses if access_to(visitor, course).read]


def results_for(library: Library, visitor: Visitor, query: str, language: str) -> Results:
    if not query:
        return Results()
    courses = readable_courses(library, visitor)
    hits = _hits(courses, query, language)
    return Results(
        courses=tuple(course for course in courses if holds(course.title.to(language), query, language)),
        terms=_terms(library.glossary(language), query, language),
        lessons=_by_lesson(hits, courses, query),
        elsewhere=() if any(hit.is_complete for hit in hits) else _elsewhere(courses, query, language),
    )


def _hits(courses: list[Course], query: str, language: str) -> list[Hit]:
    lessons = [lesson for course in courses for lesson in course.lessons]
    return search(lessons, query, language, course_titles={course.id: course.title.to(language) for course in courses})


def _terms(glossary: tuple[Term, ...], query: str, language: str) -> tuple[Term, ...]:
    """Those that the query names in either language, the shortest first, or else those whose definition has it."""
    named = [
        term
        for term in glossary
        if holds(term.name, query, language) or holds(term.other_name, query, term.other_language or language)
    ]
    found = sorted(named, key=lambda term: len(term.name))
    return tuple(found or [term for term in glossary if holds(term.text, query, language)])[:_MAX_TERMS]


def _by_lesson(hits: list[Hit], courses: list[Course], query: str) -> tuple[Result, ...]:
    places = {lesson.id: (course, lesson) for course in courses for lesson in course.lessons}
    passages: dict[str, list[Passage]] = {}
    for hit in hits:
        passages.setdefault(hit.lesson.id, []).append(hit.passage)
    return tuple(
        Result(*places[lesson_id], tuple(_match(passage, query) for passage in found[:_PASSAGES_PER_LESSON]))
        for lesson_id, found in list(passages.items())[:_MAX_LESSONS]
    )


def _elsewhere(courses: list[Course], query: str, language: str) -> tuple[tuple[str, int], ...]:
    others = (code for code, _name in settings.LANGUAGES if code != language)
    found = {code: {hit.lesson.id for hit in _hits(courses, query, code) if hit.is_complete} for code in others}
    return tuple((code, min(len(lessons), _MAX_LESSONS)) for code, lessons in found.items() if lessons)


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
