"""Courses as one visitor sees them: each one's outline, and all of them along the suggested path."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from django.utils.translation import get_language, gettext_lazy

from academy.accounts.access import Access, access_to
from academy.accounts.roles import Visitor
from academy.content.library import Library
from academy.content.records import Course, Lesson, Page

LEVEL_NAMES = {
    "beginner": gettext_lazy("Beginner"),
    "intermediate": gettext_lazy("Intermediate"),
    "advanced": gettext_lazy("Advanced"),
}
_LEVEL_SUMMARIES = {
    "beginner": gettext_lazy("Start here if you know some Python and are new to MCP."),
    "intermediate": gettext_lazy("For when you have a server running and want it to be good."),
    "advanced": gettext_lazy("For servers that other people will depend on."),
}
_TRACK_NAMES = {
    "ship": gettext_lazy("Ship a server"),
    "host": gettext_lazy("Build a host"),
    "secure": gettext_lazy("Secure it"),
}


@dataclass(frozen=True)
class Entry:
    lesson: Lesson
    page: Page
    done: bool

    @property
    def minutes(self) -> int:
        return self.page.minutes

    @property
    def exercise_minutes(self) -> int:
        return self.lesson.exercise_minutes


@dataclass(frozen=True)
class Outline:
    course: Course
    access: Access
    entries: tuple[Entry, ...]

    @property
    def level(self) -> str:
        return str(LEVEL_NAMES[self.course.level])

    @property
    def ticks(self) -> tuple[bool, ...]:
        return tuple(entry.done for entry in self.entries)

    @property
    def done(self) -> int:
        return sum(self.ticks)

    @property
    def minutes(self) -> int:
        return sum(entry.minutes for entry in self.entries)

    @property
    def exercise_minutes(self) -> int:
        return sum(entry.exercise_minutes for entry in self.entries)

    @property
    def exercises(self) -> int:
        return sum(entry.lesson.exercise is not None for entry in self.entries)

    @property
    def next(self) -> Lesson | None:
        """The first lesson still to do."""
        return next((entry.lesson for entry in self.entries if not entry.done), None)


def outline_of(course: Course, access: Access, completed: Set[str]) -> Outline:
    language = get_language()
    entries = tuple(Entry(lesson, lesson.page(language), lesson.id in completed) for lesson in course.lessons)
    return Outline(course, access, entries)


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


@dataclass(frozen=True)
class Track:
    """The courses of the path that lead to one goal."""

    id: str
    name: str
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


def tracks_of(stops: Sequence[Stop]) -> list[Track]:
    return [
        Track(track, str(name), on_track)
        for track, name in _TRACK_NAMES.items()
        if (on_track := tuple(stop for stop in stops if track in stop.outline.course.tracks))
    ]


def first_open_lesson(stops: Sequence[Stop]) -> Lesson | None:
    return next((stop.outline.entries[0].lesson for stop in stops if stop.outline.access.read), None)
