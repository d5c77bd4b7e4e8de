"""Search results: the lessons that this visitor may read, each with its best passages."""

from dataclasses import dataclass

from academy.accounts.access import access_to
from academy.accounts.roles import Visitor
from academy.content.library import Library
from academy.content.records import Course, Lesson, Passage
from academy.content.search import search
from academy.learn.catalog.excerpts import excerpt, marked

MAX_QUERY_CHARACTERS = 200
_MAX_LESSONS = 50
_PASSAGES_PER_LESSON = 2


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
