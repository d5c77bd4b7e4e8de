"""All courses and lessons, kept fresh as their files change.

The whole tree is scanned at most once a second, and a very large one less often. The course or lesson that a request
asks for is also looked at, so that an author who saves and reloads never sees the old page.
"""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings

from academy.content.courses import CourseFolder, read_course_folder
from academy.content.files import folders_in, is_litter
from academy.content.folders import SHARED_SUPPORT, LessonFolder, read_lesson_folder, slug_of
from academy.content.glossary import Glossary, read_glossary
from academy.content.index import Index, build_index
from academy.content.languages import known_languages
from academy.content.links import GLOSSARY_FOLDER
from academy.content.records import Course, Lesson, Problem, Term

SCAN_INTERVAL_SECONDS = 1.0
_INTERVAL_PER_LESSON = 0.004
# A file system's clock ticks, so a file written this recently could be written again under the same time.
_SETTLING_NS = 30_000_000

# The times, sizes and inodes of some files. It equals an earlier one only if none of them has changed.
_Signature = tuple[object, ...]

# Lock, so that concurrent first requests build one library.
_opening = threading.Lock()


def load_library(root: Path | str, extra_roots: Sequence[Path] = (), hidden: Collection[str] = ()) -> "Library":
    """The one library of those folders, brought up to date."""
    with _opening:
        library = _library_at(root, tuple(extra_roots), frozenset(hidden))
    library.refresh_if_due()
    return library


def current_library() -> "Library":
    """With every private course. A page for learners uses `accounts.access.library_for`."""
    return load_library(settings.LESSONS_DIR, settings.EXTRA_LESSONS, settings.HIDDEN_COURSES)


def lesson_for_command(lesson_id: str) -> Lesson | None:
    """The same as `current_library().lesson`, but it first tries the few courses whose pages mention the id."""

    def mentions_it(course: Path) -> bool:
        pages = (page for page in course.glob("*/*.md") if page.is_file())
        return any(os.fsencode(lesson_id) in page.read_bytes() for page in pages)

    with suppress(OSError):
        likely = Library(Path(settings.LESSONS_DIR), settings.EXTRA_LESSONS, settings.HIDDEN_COURSES, only=mentions_it)
        if lesson := likely.lesson(lesson_id):
            return lesson
    return current_library().lesson(lesson_id)


@lru_cache(maxsize=16)
def _library_at(root: Path | str, extra_roots: tuple[Path, ...], hidden: frozenset[str]) -> "Library":
    return Library(Path(root), extra_roots, hidden)


class Library:
    """Safe to share between threads. The records that it hands out never change."""

    def __init__(
        self,
        root: Path,
        extra_roots: Sequence[Path] = (),
        hidden: Collection[str] = (),
        *,
        only: Callable[[Path], bool] = bool,
    ) -> None:
        """`hidden` are ids of courses to leave out. Among them, `all` stands for every course in `root`.

        A course's folder is read only if `only` accepts it.
        """
        self.root = root.resolve()
        # Their courses are served as if they stood side by side in one folder.
        self.roots = tuple(dict.fromkeys([self.root, *(each.resolve() for each in extra_roots)]))
        self._hidden, self._only = hidden, only
        self._lock = threading.RLock()
        self._index = Index()
        self._signatures: dict[Path, _Signature] = {}
        self._course_folders: dict[Path, CourseFolder] = {}
        self._lesson_folders: dict[Path, dict[Path, LessonFolder]] = {}
        self._glossary: tuple[_Signature, Glossary] | None = None
        self._changed = False
        self._scanned_at = 0.0
        self.refresh()

    @property
    def courses(self) -> tuple[Course, ...]:
        """In the order of the suggested path. A course appears with its first lesson."""
        return self._index.courses

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return self._index.lessons

    @property
    def version(self) -> str:
        """Changes when a course or a lesson does."""
        return self._index.version

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What reading the files turns up. This parses every page, so it is not for a learner's request."""
        problems = [*self.clashes, *self.glossary_files().problems]
        for course, lessons in self.folders():
            problems += [*course.problems, *(problem for lesson in lessons for problem in lesson.problems())]
        return tuple(problems)

    @property
    def clashes(self) -> tuple[Problem, ...]:
        return self._index.clashes

    @property
    def root_for_new_courses(self) -> Path:
        return self.roots[1] if len(self.roots) > 1 else self.root

    @property
    def has_assigned_courses(self) -> bool:
        return bool(self._index.assigned_ids)

    def opened_to(self, assigned_ids: Collection[str]) -> "Library":
        """The library in which, of the courses with `audience: assigned`, only these exist."""
        return _Part(self, assigned_ids)

    def root_of(self, folder: Path) -> Path:
        """The root that holds a course's or a lesson's folder."""
        return next((root for root in (folder.parent, folder.parent.parent) if root in self.roots), self.root)

    def hides(self, name: str) -> bool:
        """Whether that is the id or the slug of a hidden course, or of one of its lessons."""
        return name in self._index.hidden_names

    def course(self, course_id: str) -> Course | None:
        course = self._index.courses_by_id.get(course_id)
        if course and self._course_is_stale(course.directory):
            self.refresh()
        return self._index.courses_by_id.get(course_id)

    def lesson(self, lesson_id: str) -> Lesson | None:
        lesson = self._index.lesson(lesson_id)
        if lesson and (self._course_is_stale(lesson.directory.parent) or self._lesson_is_stale(lesson.directory)):
            self.refresh()
        return self._index.lesson(lesson_id)

    def listed(self, lesson_id: str) -> Lesson | None:
        """As `lesson`, without looking at its files again, which is too slow for each row of a table."""
        return self._index.lesson(lesson_id)

    def step(self, lesson: Lesson) -> int:
        """Its place on the whole path, counted from 1."""
        return self._index.places.get(lesson.id, 0) + 1

    def previous(self, lesson: Lesson) -> Lesson | None:
        return self._beside(lesson, -1)

    def next(self, lesson: Lesson) -> Lesson | None:
        return self._beside(lesson, +1)

    def glossary(self, language: str) -> tuple[Term, ...]:
        terms = self.glossary_files().terms
        return terms.get(language) or next(iter(terms.values()), ())

    def glossary_files(self) -> Glossary:
        signature = (self.version, _signature_of_tree(self.root / GLOSSARY_FOLDER))
        if self._glossary is None or self._glossary[0] != signature:
            self._glossary = (signature, read_glossary(self.root / GLOSSARY_FOLDER, self.locate))
        return self._glossary[1]

    def locate(self, folder: Path) -> str | None:
        """The id of the lesson in that folder, or of the one that was there before it was renumbered or moved."""
        index = self._index
        if lesson_id := index.ids_by_folder.get(folder):
            return lesson_id
        if folder.parent in self.roots:
            beside = (index.ids_by_folder.get(root / folder.name) for root in self.roots)
            return next(filter(None, beside), None)
        if folder.parent.parent not in self.roots or folder.suffix:
            return None
        slug = slug_of(folder)
        namesakes = index.ids_by_slug.get(slug, [])
        return namesakes[0] if len(namesakes) == 1 else slug if slug in index.places else None

    def folders(self) -> list[tuple[CourseFolder, list[LessonFolder]]]:
        """Every folder that is not hidden, those too broken to be served included."""
        return [(folder, lessons) for folder, lessons in self._all_folders() if not self._is_hidden(folder.course)]

    def refresh(self) -> None:
        """Scan the whole tree, and read again what has changed."""
        with self._lock:
            self._scan_root()
            for course in self._lesson_folders:
                self._scan_course(course)
                for lesson in self._lesson_folders[course]:
                    self._scan_lesson(lesson)
            if self._changed:
                self._reindex()
            self._scanned_at = time.monotonic()

    def refresh_if_due(self) -> None:
        """A request never waits for another's scan: it is served the lessons as they were."""
        interval = max(SCAN_INTERVAL_SECONDS, _INTERVAL_PER_LESSON * len(self.lessons))
        if time.monotonic() - self._scanned_at >= interval and self._lock.acquire(blocking=False):
            try:
                self.refresh()
            finally:
                self._lock.release()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """No file is read while the block changes them, so that readers get the old lessons or the new."""
        with self._lock:
            try:
                yield
            finally:
                self.refresh()

    def _all_folders(self) -> list[tuple[CourseFolder, list[LessonFolder]]]:
        with self._lock:
            return [(self._course_folders[path], list(own.values())) for path, own in self._lesson_folders.items()]

    def _is_hidden(self, course: Course) -> bool:
        return course.directory.parent == self.root and (course.id in self._hidden or "all" in self._hidden)

    def _beside(self, lesson: Lesson, offset: int) -> Lesson | None:
        index = self._index
        place = index.places.get(lesson.id)
        return index.lessons[place + offset] if place is not None and 0 <= place + offset < len(index.lessons) else None

    def _course_is_stale(self, path: Path) -> bool:
        return self._signatures.get(path) != _signature_of_course(path)

    def _lesson_is_stale(self, path: Path) -> bool:
        return self._signatures.get(path) != _signature_of_lesson(path)

    def _note_signature(self, path: Path, signature: _Signature) -> bool:
        """Whether it differs from the last. It is taken before the files are read, so that no edit slips between."""
        changed = self._signatures.get(path) != signature
        self._signatures[path] = signature
        return changed

    def _scan_root(self) -> None:
        paths = [path for root in self.roots for path in folders_in(root) if path.name != GLOSSARY_FOLDER]
        paths = list(filter(self._only, paths))
        self._changed |= paths != list(self._lesson_folders)
        for gone in self._lesson_folders.keys() - set(paths):
            del self._course_folders[gone]
            for path in (gone, *self._lesson_folders[gone]):
                del self._signatures[path]
        self._lesson_folders = {path: self._lesson_folders.get(path, {}) for path in paths}

    def _scan_course(self, path: Path) -> None:
        if not self._note_signature(path, _signature_of_course(path)):
            return
        earlier, known = self._course_folders.get(path), self._lesson_folders[path]
        self._course_folders[path] = read_course_folder(path, self.locate, earlier)
        paths = folders_in(path)
        self._changed |= self._course_folders[path] != earlier or paths != list(known)
        for gone in known.keys() - set(paths):
            del self._signatures[gone]
        self._lesson_folders[path] = {each: known.get(each) or self._read_new_lesson(each) for each in paths}

    def _read_new_lesson(self, path: Path) -> LessonFolder:
        self._note_signature(path, _signature_of_lesson(path))
        return read_lesson_folder(path, self.locate)

    def _scan_lesson(self, path: Path) -> None:
        if self._note_signature(path, _signature_of_lesson(path)):
            known = self._lesson_folders[path.parent]
            earlier, known[path] = known[path], read_lesson_folder(path, self.locate, earlier=known[path])
            self._changed |= known[path] is not earlier

    def _reindex(self) -> None:
        self._changed = False
        self._index = build_index(self._all_folders(), self._index, self._is_hidden)
        # A course's description can link to lessons only once they are in the index.
        waiting = [path for path, folder in self._course_folders.items() if any(folder.links.values())]
        for path in waiting:
            self._course_folders[path] = read_course_folder(path, self.locate, self._course_folders[path])
        if waiting:
            self._index = build_index(self._all_folders(), self._index, self._is_hidden)
        for own in self._lesson_folders.values():
            for folder in own.values():
                folder.pages.forget_dead_links()


class _Part(Library):
    """A library without the private courses that are not open to one reader. It follows the whole as that changes."""

    def __init__(self, whole: Library, assigned_ids: Collection[str]) -> None:
        self._whole, self._assigned_ids = whole, assigned_ids

    def __getattr__(self, name: str) -> Any:
        return getattr(self._whole, name)

    @property
    def _index(self) -> Index:  # type: ignore[override]
        index = self._whole._index
        return index.without(index.assigned_ids.difference(self._assigned_ids))

    def glossary_files(self) -> Glossary:
        return self._whole.glossary_files()

    def refresh(self) -> None:
        self._whole.refresh()


def _signature_of_course(path: Path) -> _Signature:
    """The folder's own part changes when it gains or loses a lesson."""
    return _signature_of(path, *(f"{path}/{language}.md" for language in known_languages()))


def _signature_of_lesson(path: Path) -> _Signature:
    return _signature_of_tree(path), _signature_of_tree(path.parent / SHARED_SUPPORT)


def _signature_of_tree(folder: Path | str) -> _Signature:
    try:
        with os.scandir(folder) as found:
            entries = [entry for entry in found if not is_litter(entry.name)]
    except OSError:
        return ()
    return tuple(
        (entry.name, _signature_of_tree(entry.path) if entry.is_dir(follow_symlinks=False) else _signature_of(entry))
        for entry in entries
    )


def _signature_of(*paths: Path | str | os.DirEntry[str]) -> _Signature:
    marks: list[object] = []
    for path in paths:
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError:
            marks.append(None)
            continue
        settled = abs(time.time_ns() - status.st_ctime_ns) > _SETTLING_NS
        marks.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino) if settled else object())
    return tuple(marks)
