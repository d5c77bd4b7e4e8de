"""A lesson's or a course's published files together with its draft, and the lock that guards them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock

from academy.authoring.scaffold import course_directory, next_lesson_directory
from academy.content.files import decode, entries_of, normalize
from academy.content.folders import page_files, slug_of
from academy.content.front_matter import is_id, read_front_matter
from academy.content.library import Library
from academy.content.records import ContentError
from academy.content.text import Text
from academy.studio.errors import StudioError
from academy.studio.filenames import kind_of, language_of
from academy.studio.merging import merge
from academy.studio.store import Change, Draft, Files, Store, fingerprint

Kind = Literal["lesson", "course"]


@dataclass(frozen=True)
class Subject:
    """The lesson or course that is being edited."""

    library: Library
    kind: Kind
    # A lesson whose id cannot be read, or is another's, goes by its folder's name until it is mended.
    id: str

    def __post_init__(self) -> None:
        if not is_id(self.id):
            raise ValueError(f"{self.id!r} is not an id.")

    @property
    def store(self) -> Store:
        return Store(_data_folder() / f"{self.kind}s" / self.id)

    def directory(self) -> Path | None:
        """The published folder, if any. Call it with the lock held before writing, because folders move."""
        if self.kind == "course":
            return course_directory(self.library, self.id)
        if lesson := self.library.lesson(self.id):
            return lesson.directory
        served = {lesson.directory for lesson in self.library.lessons}
        unserved = (each.directory for _, own in self.library.folders() for each in own if each.directory not in served)
        return next((directory for directory in unserved if slug_of(directory) == self.id), None)

    def root(self) -> Path:
        """The folder of courses that it is in, or that publishing would put it in."""
        directory = self.directory() or course_directory(self.library, self.store.draft().course_id)
        return self.library.root_of(directory) if directory else self.library.root_for_new_courses

    def exists(self) -> bool:
        return self.store.has_draft() or self.directory() is not None

    def has_history(self) -> bool:
        return bool(self.store.version_numbers())

    def read(self) -> "Workspace":
        with locked():
            directory = self.directory()
            published = files_in(directory, self.kind) if directory else {}
            draft = self.store.draft()
        if directory and self.kind == "lesson":
            courses = {folder.course.directory: folder.course.id for folder, _ in self.library.folders()}
            draft.course_id = courses.get(directory.parent, draft.course_id)
        changes = {name: _rebased(name, each, published.get(name)) for name, each in draft.changes.items()}
        # A change that has reached the folder by some other way is a change no longer.
        draft.changes = {name: each for name, each in changes.items() if each.content != published.get(name)}
        return Workspace(self, directory, published, draft)


@dataclass(frozen=True)
class Workspace:
    """A snapshot of a subject's published files and its draft."""

    subject: Subject
    directory: Path | None
    published: Files
    draft: Draft

    @property
    def files(self) -> Files:
        """What publishing now would leave in the folder."""
        merged = {**self.published, **{name: change.content for name, change in self.draft.changes.items()}}
        return {name: content for name, content in merged.items() if content is not None}

    @property
    def pages(self) -> dict[str, str]:
        """The names of the Markdown files, by language."""
        return {language: name for name in sorted(self.files) if (language := language_of(name))}

    @cached_property
    def title(self) -> Text:
        latest = None if self.files else next(self.subject.store.versions(), None)
        return titles_in(self.subject.store.files_of(latest) if latest else self.files) or Text(self.subject.id)

    @cached_property
    def home(self) -> Path:
        """The published folder, or the one that publishing would create."""
        library, course_id = self.subject.library, self.draft.course_id
        return self.directory or next_lesson_directory(
            course_directory(library, course_id) or library.root_for_new_courses / course_id, self.subject.id
        )

    @cached_property
    def stored_bytes(self) -> int:
        return self.subject.store.size()

    def fingerprint(self, name: str) -> str:
        return fingerprint(self.files.get(name))


@contextmanager
def locked() -> Iterator[None]:
    """Take the studio's lock, across threads and processes. It is re-entrant. Never hold it while the sandbox runs."""
    try:
        _data_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(_data_folder() / "studio.lock", is_singleton=True):
            yield
    except OSError as error:
        message = _("%(file)s could not be read or written: %(cause)s. Ask an administrator, and then try again.")
        raise StudioError(message % {"file": error.filename or _("A file"), "cause": error.strerror}) from error


def count_stored() -> int:
    """How many lessons and courses have a draft or a history."""
    return len(list(_data_folder().glob("*/*/")))


def drafted_ids(kind: Kind) -> set[str]:
    return {path.parent.name for path in _data_folder().glob(f"{kind}s/*/draft.json")}


def files_in(directory: Path, kind: Kind) -> Files:
    found = {path.name: path for path in page_files(directory).values()} if kind == "course" else dict(_walk(directory))
    return {name: path.read_bytes() for name, path in found.items() if kind_of(name) and path.is_file()}


def text_of(content: bytes | None) -> str:
    """Decode a file. Undecodable bytes are replaced, so that the author can open the file and mend it."""
    try:
        return decode(content or b"")
    except ContentError:
        return normalize((content or b"").decode(errors="replace"))


def same_content(name: str, one: bytes | None, other: bytes | None) -> bool:
    """Compare two versions of a file. A text's encoding and line endings do not count."""
    if one is None or other is None or kind_of(name) == "image":
        return one == other
    return one == other or (text_of(one) == text_of(other) and "\ufffd" not in text_of(one))


def titles_in(files: Files) -> Text:
    titles = {}
    for name, content in files.items():
        if language := language_of(name):
            try:
                titles[language] = read_front_matter(text_of(content), Path(name)).text("title")
            except ContentError:
                continue
    return Text(**titles)


def _rebased(name: str, change: Change, published: bytes | None) -> Change:
    """Merge a change with a published file that was edited after the change began, if the edits do not clash."""
    texts = (change.base_content, published, change.content)
    if change.base == fingerprint(published) or None in texts or kind_of(name) == "image":
        return change
    merged = merge(*map(text_of, texts))
    if merged is None:
        return change
    return replace(change, content=merged.encode(), base=fingerprint(published), base_content=published)


def _walk(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    for entry in entries_of(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(Path(entry), f"{prefix}{entry.name}/")
        # The library follows a link only where it stands for a page or one of the exercise's own files.
        elif not entry.is_symlink() or (not prefix and kind_of(entry.name) != "image"):
            yield prefix + entry.name, Path(entry)


def _data_folder() -> Path:
    return Path(settings.DATA_DIR) / "studio"
