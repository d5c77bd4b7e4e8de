"""The courses and lessons of a library at one moment, in order and indexed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from academy.content.audience import locked
from academy.content.courses import CourseFolder
from academy.content.folders import LessonFolder, digest_of, slug_of
from academy.content.languages import worded
from academy.content.records import Course, Lesson, Problem


@dataclass(frozen=True)
class Index:
    courses: tuple[Course, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    courses_by_id: Mapping[str, Course] = field(default_factory=dict)
    # From a lesson's id to its index in `lessons`.
    places: Mapping[str, int] = field(default_factory=dict)
    # From the folder of a lesson, or of the course that it opens, to the lesson's id.
    ids_by_folder: Mapping[Path, str] = field(default_factory=dict)
    ids_by_slug: Mapping[str, list[str]] = field(default_factory=dict)
    # Folders left out, because another has their id.
    clashes: tuple[Problem, ...] = ()
    version: str = ""
    # The ids and slugs of the hidden courses and their lessons, which stay taken.
    hidden_names: frozenset[str] = frozenset()

    @cached_property
    def assigned_ids(self) -> frozenset[str]:
        return frozenset(course.id for course in self.courses if course.audience == "assigned")

    def without(self, course_ids: frozenset[str]) -> "Index":
        """The index as it would be if those courses did not exist."""
        if not course_ids:
            return self
        if course_ids not in self._parts:
            kept = [course for course in self.courses if course.id not in course_ids]
            self._parts[course_ids] = _index_of(kept, version=digest_of([self.version, sorted(course_ids)]))
        return self._parts[course_ids]

    @cached_property
    def _parts(self) -> dict[frozenset[str], "Index"]:
        return {}

    def lesson(self, lesson_id: str) -> Lesson | None:
        return self.lessons[self.places[lesson_id]] if lesson_id in self.places else None


def build_index(
    found: Iterable[tuple[CourseFolder, Iterable[LessonFolder]]],
    earlier: Index,
    is_hidden: Callable[[Course], bool] = lambda course: False,
) -> Index:
    """Of two folders with one id, the one that had it earlier keeps it: copying a lesson leaves the original up."""
    clashes: list[Problem] = []
    contents = {
        folder.course.directory: (folder, [each for each in lessons if each.header]) for folder, lessons in found
    }
    course_owners = _owners(
        {path: (folder.course.id, _id_line(folder)) for path, (folder, _) in contents.items()},
        {course.id: course.directory for course in earlier.courses},
        clashes,
    )
    contents = {path: content for path, content in contents.items() if path in course_owners}
    lesson_owners = _owners(
        {
            each.directory: (header.id, (header.front_matter.path, header.front_matter.line("id")))
            for _, lessons in contents.values()
            for each in lessons
            if (header := each.header)
        },
        {lesson.id: lesson.directory for lesson in earlier.lessons},
        clashes,
    )
    courses = []
    hidden_names: set[str] = set()
    for folder, folders in sorted(contents.values(), key=lambda content: content[0].course.order):
        kept = (each for each in folders if each.directory in lesson_owners)
        if is_hidden(folder.course):
            hidden_names.update((folder.course.id, slug_of(folder.course.directory)), *(each.names for each in kept))
        elif own := tuple(each.lesson(folder.course.id, position) for position, each in enumerate(kept, 1)):
            course = locked(folder.course) if any(each.locks_course for each in folders) else folder.course
            courses.append(replace(course, lessons=own))
    version = digest_of([[repr(folder.course), [each.digest for each in own]] for folder, own in contents.values()])
    return replace(_index_of(courses, version=version), clashes=tuple(clashes), hidden_names=frozenset(hidden_names))


def _index_of(courses: Sequence[Course], *, version: str) -> Index:
    lessons = tuple(lesson for course in courses for lesson in course.lessons)
    ids_by_slug: dict[str, list[str]] = {}
    for lesson in lessons:
        ids_by_slug.setdefault(lesson.slug, []).append(lesson.id)
    return Index(
        courses=tuple(courses),
        lessons=lessons,
        courses_by_id={course.id: course for course in courses},
        places={lesson.id: index for index, lesson in enumerate(lessons)},
        ids_by_folder={course.directory: course.lessons[0].id for course in courses}
        | {lesson.directory: lesson.id for lesson in lessons},
        ids_by_slug=ids_by_slug,
        version=version,
    )


def _id_line(folder: CourseFolder) -> tuple[Path, int]:
    front_matter = next(iter(folder.front_matter.values()), None)
    return (front_matter.path, front_matter.line("id")) if front_matter else (folder.course.directory / "en.md", 1)


def _owners(
    claims: Mapping[Path, tuple[str, tuple[Path, int]]], earlier: Mapping[str, Path], clashes: list[Problem]
) -> set[Path]:
    owners = {key: path for key, path in earlier.items() if path in claims and claims[path][0] == key}
    for path, (key, (file, line)) in claims.items():
        if (owner := owners.setdefault(key, path)) != path:
            message = worded(
                "The id `{key}` already belongs to {course}/{name}. Choose another.",
                key=key,
                # In full where it may be in another folder of courses.
                course=owner.parent.name if owner.is_relative_to(path.parent.parent) else owner.parent,
                name=owner.name,
            )
            clashes.append(Problem(file, line, message))
    return set(owners.values())
