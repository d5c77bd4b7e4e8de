"""All courses and lessons, kept fresh as their files change.

A request costs the same however many lessons there are. It looks at the lesson that it asks for and at a few
courses, taken in turn. The whole tree is scanned only as often as fits in about one hundredth of the time.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path

from django.conf import settings

from academy.content.courses import CourseFolder, read_course_folder
from academy.content.folders import LessonFolder, read_lesson_folder, slug_of
from academy.content.glossary import Glossary, read_glossary
from academy.content.languages import known_languages
from academy.content.links import GLOSSARY_FOLDER
from academy.content.records import Course, Lesson, Problem, Term
from academy.content.shelves import Shelves, shelve
from academy.content.stamps import Stamp, folders_in, stamp_of, stamp_of_tree

_COURSES_PER_LOOK = 10
# How many times the length of a scan must pass before the next: in the usual way, and when an id is unknown.
_REST = 100
_REST_WHEN_UNKNOWN = 10
_MAX_REST_SECONDS = 30

# Or each of the first requests would read the whole tree for itself.
_opening = threading.Lock()


def load_library(root: Path | str) -> "Library":
    """The one library of that folder, brought up to date."""
    with _opening:
        library = _library_at(root)
    library.look()
    return library


def current_library() -> "Library":
    return load_library(settings.LESSONS_DIR)


@lru_cache(maxsize=16)
def _library_at(root: Path | str) -> "Library":
    return Library(Path(root))


class Library:
    """Safe to share between threads. The records that it hands out never change."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._lock = threading.RLock()
        self._shelves = Shelves()
        self._stamps: dict[Path, Stamp] = {}
        self._course_folders: dict[Path, CourseFolder] = {}
        self._lesson_folders: dict[Path, dict[Path, LessonFolder]] = {}
        self._turns: deque[Path] = deque()
        self._pageless: tuple[Path, ...] = ()
        self._glossary: tuple[Stamp, Glossary] | None = None
        self._changed = False
        self._scanned_at = self._scan_seconds = 0.0
        self.refresh()

    @property
    def courses(self) -> tuple[Course, ...]:
        """In the order of the suggested path. A course appears with its first lesson."""
        return self._shelves.courses

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return self._shelves.lessons

    @property
    def version(self) -> str:
        """Changes when a course or a lesson does."""
        return self._shelves.version

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What reading the files turns up. This parses every page, so it is not for a learner's request."""
        problems = [*self.clashes, *self.glossary_files().problems]
        for course, lessons in self.folders():
            problems += [*course.problems, *(problem for lesson in lessons for problem in lesson.problems())]
        return tuple(problems)

    @property
    def clashes(self) -> tuple[Problem, ...]:
        return self._shelves.clashes

    def course(self, course_id: str) -> Course | None:
        if course := self._shelves.courses_by_id.get(course_id):
            self._update(courses=[course.directory])
        else:
            self._look_for_newcomers()
        return self._shelves.courses_by_id.get(course_id)

    def lesson(self, lesson_id: str) -> Lesson | None:
        if lesson := self._shelves.lesson(lesson_id):
            self._update(courses=[lesson.directory.parent], lessons=[lesson.directory])
            if lesson_id not in self._shelves.places:
                self.refresh()
        else:
            self._look_for_newcomers()
        return self._shelves.lesson(lesson_id)

    def listed(self, lesson_id: str) -> Lesson | None:
        """As `lesson`, without looking at its files again, which is too slow for each row of a table."""
        return self._shelves.lesson(lesson_id)

    def step(self, lesson: Lesson) -> int:
        """Its place on the whole path, counted from 1."""
        return self._shelves.places.get(lesson.id, 0) + 1

    def previous(self, lesson: Lesson) -> Lesson | None:
        return self._beside(lesson, -1)

    def next(self, lesson: Lesson) -> Lesson | None:
        return self._beside(lesson, +1)

    def glossary(self, language: str) -> tuple[Term, ...]:
        terms = self.glossary_files().terms
        return terms.get(language) or next(iter(terms.values()), ())

    def glossary_files(self) -> Glossary:
        stamp = (self.version, stamp_of_tree(self.root / GLOSSARY_FOLDER))
        if self._glossary is None or self._glossary[0] != stamp:
            self._glossary = (stamp, read_glossary(self.root / GLOSSARY_FOLDER, self.locate))
        return self._glossary[1]

    def locate(self, folder: Path) -> str | None:
        """The id of the lesson in that folder, or of the one that was there before it was renumbered or moved."""
        shelves = self._shelves
        if lesson_id := shelves.ids_by_folder.get(folder):
            return lesson_id
        if folder.parent.parent != self.root or folder.suffix:
            return None
        slug = slug_of(folder)
        namesakes = shelves.ids_by_slug.get(slug, [])
        return namesakes[0] if len(namesakes) == 1 else slug if slug in shelves.places else None

    def folders(self) -> list[tuple[CourseFolder, list[LessonFolder]]]:
        """Every folder that was read, those too broken to be served included."""
        with self._lock:
            return [(self._course_folders[path], list(own.values())) for path, own in self._lesson_folders.items()]

    def refresh(self) -> None:
        """Notice every change now."""
        with self._lock:
            started = time.thread_time()
            self._list_courses()
            for course in self._lesson_folders:
                self._check_course(course)
                for lesson in self._lesson_folders[course]:
                    self._check_lesson(lesson)
            self._scan_seconds = time.thread_time() - started
            self._publish()
            self._scanned_at = time.monotonic()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """No file is read while the block changes them, so that readers get the old lessons or the new."""
        with self._lock:
            try:
                yield
            finally:
                self.refresh()

    def look(self) -> None:
        """Notice the likeliest changes, at a cost that does not grow with the library."""
        if not self._lock.acquire(blocking=False):
            return
        try:
            if self._rested(_REST) or self._stamps[self.root] != stamp_of(self.root):
                self.refresh()
            else:
                self._turns.rotate(-_COURSES_PER_LOOK)
                # A course's stamp begins with its folder's, which tells of a lesson that came or went.
                turns = islice(self._turns, _COURSES_PER_LOOK)
                self._update(courses=[path for path in turns if self._stamps[path][:1] != stamp_of(path)])
        finally:
            self._lock.release()

    def _beside(self, lesson: Lesson, offset: int) -> Lesson | None:
        shelves = self._shelves
        place = shelves.places.get(lesson.id)
        return (
            shelves.lessons[place + offset]
            if place is not None and 0 <= place + offset < len(shelves.lessons)
            else None
        )

    def _rested(self, times: int) -> bool:
        return time.monotonic() - self._scanned_at > min(times * self._scan_seconds, _MAX_REST_SECONDS)

    def _look_for_newcomers(self) -> None:
        if self._rested(_REST_WHEN_UNKNOWN):
            self.refresh()
        else:
            self._update(lessons=self._pageless)

    def _update(self, *, courses: Iterable[Path] = (), lessons: Iterable[Path] = ()) -> None:
        courses = [path for path in courses if self._stamps.get(path) != _stamp_of_course(path)]
        lessons = [path for path in lessons if self._stamps.get(path) != stamp_of_tree(path)]
        if courses or lessons:
            with self._lock:
                for course in filter(self._lesson_folders.__contains__, courses):
                    self._check_course(course)
                for lesson in lessons:
                    if lesson in self._lesson_folders.get(lesson.parent, ()):
                        self._check_lesson(lesson)
                self._publish()

    def _restamp(self, path: Path, stamp: Stamp) -> bool:
        """Whether it differs from the last. It is taken before the files are read, so that no edit slips between."""
        changed = self._stamps.get(path) != stamp
        self._stamps[path] = stamp
        return changed

    def _list_courses(self) -> None:
        if self._restamp(self.root, stamp_of(self.root)):
            paths = [path for path in folders_in(self.root) if path.name != GLOSSARY_FOLDER]
            self._changed |= paths != list(self._lesson_folders)
            for gone in self._lesson_folders.keys() - set(paths):
                del self._course_folders[gone]
                self._forget([gone, *self._lesson_folders[gone]])
            self._lesson_folders = {path: self._lesson_folders.get(path, {}) for path in paths}
            self._turns = deque(paths)

    def _check_course(self, path: Path) -> None:
        if not self._restamp(path, _stamp_of_course(path)):
            return
        earlier, known = self._course_folders.get(path), self._lesson_folders[path]
        self._course_folders[path] = read_course_folder(path, self.locate, earlier)
        paths = folders_in(path)
        self._changed |= self._course_folders[path] != earlier or paths != list(known)
        self._forget(known.keys() - set(paths))
        self._lesson_folders[path] = {each: known.get(each) or self._read_new_lesson(each) for each in paths}

    def _read_new_lesson(self, path: Path) -> LessonFolder:
        self._restamp(path, stamp_of_tree(path))
        return read_lesson_folder(path, self.locate)

    def _check_lesson(self, path: Path) -> None:
        if self._restamp(path, stamp_of_tree(path)):
            known = self._lesson_folders[path.parent]
            earlier, known[path] = known[path], read_lesson_folder(path, self.locate, earlier=known[path])
            self._changed |= known[path] is not earlier

    def _forget(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._stamps.pop(path, None)

    def _publish(self) -> None:
        if not self._changed:
            return
        self._changed = False
        self._shelves = shelve(self.folders(), self._shelves)
        # A course's description can link to lessons only once they are on the shelves.
        waiting = [path for path, folder in self._course_folders.items() if any(folder.links.values())]
        for path in waiting:
            self._course_folders[path] = read_course_folder(path, self.locate, self._course_folders[path])
        if waiting:
            self._shelves = shelve(self.folders(), self._shelves)
        folders = [folder for own in self._lesson_folders.values() for folder in own.values()]
        for folder in folders:
            folder.pages.forget_dead_links()
        self._pageless = tuple(each.directory for each in folders if each.directory not in self._shelves.ids_by_folder)


def _stamp_of_course(path: Path) -> Stamp:
    return stamp_of(path, *(f"{path}/{language}.md" for language in known_languages()))
