"""The catalogue: courses numbered along the suggested path, and grouped by level."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from django.utils.translation import gettext_lazy

from academy.accounts.access import access_to
from academy.accounts.roles import Visitor
from academy.content.library import Library
from academy.content.records import Course, Lesson
from academy.learn.catalog.outline import LEVEL_NAMES, Outline, outline_of

_LEVEL_SUMMARIES = {
    "beginner": gettext_lazy("Start here if you know some Python and are new to MCP."),
    "intermediate": gettext_lazy("For when you have a server running and want it to be good."),
    "advanced": gettext_lazy("For servers that other people will depend on."),
}


@dataclass(frozen=True)
class Stop:
    number: int
    outline: Outline
    prerequisites: tuple[Course, ...]


@dataclass(frozen=True)
class Stage:
    name: str
    summary: str
    stops: tuple[Stop, ...]


def stops_of(library: Library, visitor: Visitor, completed: Set[str]) -> list[Stop]:
    courses = [course for course in library.courses if course.lessons]
    return [
        Stop(number, outline_of(course, access_to(visitor, course), completed), prerequisites_of(library, course))
        for number, course in enumerate(courses, start=1)
    ]


def prerequisites_of(library: Library, course: Course) -> tuple[Course, ...]:
    return tuple(filter(None, map(library.course, course.prerequisites)))


def by_level(stops: Sequence[Stop]) -> list[Stage]:
    return [
        Stage(str(name), str(_LEVEL_SUMMARIES[level]), at_level)
        for level, name in LEVEL_NAMES.items()
        if (at_level := tuple(stop for stop in stops if stop.outline.course.level == level))
    ]


def first_open_lesson(stops: Sequence[Stop]) -> Lesson | None:
    return next((stop.outline.entries[0].lesson for stop in stops if stop.outline.access.read), None)
