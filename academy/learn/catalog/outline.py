"""A course as one visitor sees it: what is done, what is next and what is locked."""

from collections.abc import Set
from dataclasses import dataclass

from django.utils.translation import get_language, gettext_lazy

from academy.accounts.access import Access
from academy.content.records import Course, Lesson, Page

LEVEL_NAMES = {
    "beginner": gettext_lazy("Beginner"),
    "intermediate": gettext_lazy("Intermediate"),
    "advanced": gettext_lazy("Advanced"),
}


@dataclass(frozen=True)
class Entry:
    lesson: Lesson
    page: Page
    done: bool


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
        return sum(entry.page.minutes for entry in self.entries)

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
