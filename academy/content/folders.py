"""A lesson's folder, read once. Its Markdown is parsed only when a page is first wanted."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from django.utils import translation
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from academy.content.files import entries_of, read_text
from academy.content.languages import known_languages, offered_languages, worded
from academy.content.links import Locate
from academy.content.pages import Document, Header, has_errors, read_document, read_header
from academy.content.records import ContentError, ExerciseFiles, Lesson, Page, Problem, Words
from academy.content.text import Text, fold

_EXERCISE_FILES = ("starter.py", "solution.py", "scenarios.toml", "scenarios.py")
EXERCISE_FOLDERS = ("support", "wrong", "servers")
# Beside a course's lessons. The underscore keeps it from being taken for one.
SHARED_SUPPORT = "_support"


def slug_of(folder: Path) -> str:
    """The folder's name without its number, fit for an address."""
    name = re.sub(r"^\d+[-_. ]+(?=.)", "", folder.name)
    return re.sub(r"[^a-z0-9_]+", "-", fold(name)).strip("-") or "lesson"


def page_files(folder: Path) -> dict[str, Path]:
    """By language, the original first."""
    names = {entry.name.lower(): entry.name for entry in entries_of(folder)}
    return {language: folder / names[f"{language}.md"] for language in known_languages() if f"{language}.md" in names}


def shown_languages(written: Iterable[str]) -> list[str]:
    """Of the languages that something is written in, those that the site offers, or else the original."""
    written = list(written)
    return [language for language in written if language in offered_languages()] or written[:1]


class Pages(Mapping[str, Page]):
    """The pages that the site shows. The others' headers are kept, since ids and settings may come from them."""

    def __init__(self, headers: Mapping[str, Header], home: Path, locate: Locate) -> None:
        self.headers = headers
        self._shown = shown_languages(headers)
        self._home = home
        self._locate = locate
        self._documents: dict[str, Document] = {}

    def document(self, language: str) -> Document:
        # Two threads may both parse a page. They get equal results, so no lock is needed.
        if (document := self._documents.get(language)) is None:
            first = next(iter(self.headers))
            document = self._documents[language] = read_document(
                self.headers[language],
                language,
                locate=self._locate,
                home=self._home,
                original=None if language == first else self.document(first).page,
            )
        return document

    def forget_dead_links(self) -> None:
        """Have pages parsed again if they link to a lesson that was missing, since it may have arrived."""
        documents = self._documents.copy().items()
        self._documents = {key: found for key, found in documents if all(link.served for link in found.links)}

    def __getitem__(self, language: str) -> Page:
        if language not in self._shown:
            raise KeyError(language)
        return self.document(language).page

    def __contains__(self, language: object) -> bool:
        return language in self._shown

    def __iter__(self) -> Iterator[str]:
        return iter(self._shown)

    def __len__(self) -> int:
        return len(self._shown)


@dataclass(frozen=True)
class LessonFolder:
    directory: Path
    # Empty when no page can be read, and the folder is then not a lesson.
    pages: Pages
    exercise: ExerciseFiles | None
    # Of all the text that was read, sound or not.
    digest: str
    # What is wrong, apart from the problems of the pages that are served.
    faults: tuple[Problem, ...] = ()
    # Whether a page, served or not, tries to limit its audience.
    locks_course: bool = False
    support: Mapping[str, str] = field(default_factory=dict)

    @property
    def header(self) -> Header | None:
        return next(iter(self.pages.headers.values()), None)

    @property
    def names(self) -> set[str]:
        """What an author might call it."""
        return {self.directory.name, slug_of(self.directory), *(header.id for header in self.pages.headers.values())}

    def problems(self) -> tuple[Problem, ...]:
        of_pages = (problem for language in self.pages for problem in self.pages.document(language).problems)
        return tuple(dict.fromkeys([*self.faults, *of_pages]))

    def lesson(self, course_id: str, position: int) -> Lesson:
        headers = self.pages.headers
        assert self.header
        return Lesson(
            id=self.header.id,
            course_id=course_id,
            slug=slug_of(self.directory),
            directory=self.directory,
            position=position,
            lab=any(header.lab for header in headers.values()),
            title=Text(**{language: header.title for language, header in headers.items()}),
            pages=self.pages,
            exercise=self.exercise,
            promise=Text(**{language: header.promise for language, header in headers.items()}),
            minutes=self.header.minutes,
            support=self.support,
            exercise_minutes=max(header.exercise_minutes for header in headers.values()) if self.exercise else 0,
        )


def read_lesson_folder(
    directory: Path, locate: Locate, *, home: Path | None = None, earlier: LessonFolder | None = None
) -> LessonFolder:
    """Never raises. Where a file has been broken since the `earlier` reading, its earlier version stands."""
    faults: list[Problem] = []
    texts: dict[str, str] = {}

    def read(path: Path) -> str | None:
        try:
            text = texts[str(path)] = read_text(path)
        except ContentError as error:
            faults.append(error.problem_in(path))
            return None
        return text

    sources = {language: (path, read(path)) for language, path in page_files(directory).items()}
    before = len(faults)
    shared, own = (
        _read_tree(path, read) for path in ((home or directory).parent / SHARED_SUPPORT, directory / "support")
    )
    support = shared | own
    exercise = _read_exercise(directory, read, faults, support, frozenset(shared.keys() - own.keys()))
    if len(faults) > before:
        exercise = None
    with translation.override(None):
        digest = digest_of([texts, [(str(fault.file), fault.line, fault.message) for fault in faults]])
    if earlier and earlier.digest == digest:
        return earlier
    if earlier and any(fault.file.suffix != ".md" for fault in faults):
        exercise, support = earlier.exercise, dict(earlier.support)
    headers = {}
    for language, (path, text) in sources.items():
        try:
            if text is not None:
                headers[language] = read_header(text, path)
        except ContentError as error:
            faults.append(error.problem_in(path))
    limits = [problem for header in headers.values() for problem in header.limits]
    faults += limits
    pages = Pages(headers, home or directory, locate)
    if earlier:
        kept = {language: _last_good(language, pages, earlier.pages, faults) for language in sources}
        if (served := {language: header for language, header in kept.items() if header}) != headers:
            pages = Pages(served, home or directory, locate)
    return LessonFolder(directory, pages, exercise, digest, tuple(faults), locks_course=bool(limits), support=support)


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _last_good(language: str, pages: Pages, earlier: Pages, faults: list[Problem]) -> Header | None:
    if language not in pages or language not in earlier:
        return pages.headers.get(language) or earlier.headers.get(language)
    problems = pages.document(language).problems
    if has_errors(problems) and not has_errors(earlier.document(language).problems):
        faults.extend(problems)
        return earlier.headers[language]
    return pages.headers[language]


def _read_exercise(
    directory: Path,
    read: Callable[[Path], str | None],
    faults: list[Problem],
    support: Mapping[str, str],
    shared: frozenset[str],
) -> ExerciseFiles | None:
    names = {entry.name for entry in entries_of(directory)}
    if names.isdisjoint(_EXERCISE_FILES):
        return None
    for name in ("starter.py", "solution.py"):
        if name not in names:
            faults.append(Problem(directory / name, 1, worded("The exercise has no `{name}`. Add it.", name=name)))
    if "scenarios.toml" not in names:
        message: Words = _(
            "The exercise has no scenarios. Add this file, with a [[scenario]] for each: see docs/exercises.md."
        )
        if "scenarios.py" in names:
            advice = _("A function in scenarios.py runs only if a scenario here has its name as its `id`.")
            message = format_lazy("{} {}", message, advice)
        faults.append(Problem(directory / "scenarios.toml", 1, message))
    starter, solution, toml, python = ((name in names and read(directory / name)) or "" for name in _EXERCISE_FILES)
    wrong, servers, repository = (_read_tree(directory / name, read) for name in ("wrong", "servers", "repository"))
    digest = digest_of([starter, solution, toml, python, support, wrong, servers])
    return ExerciseFiles(
        directory, starter, solution, toml, python, support, wrong, servers, digest, shared, repository
    )


def _read_tree(folder: Path, read: Callable[[Path], str | None]) -> dict[str, str]:
    return {inner: read(path) or "" for inner, path in _files_in(folder)}


def _files_in(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    for entry in entries_of(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(folder / entry.name, f"{prefix}{entry.name}/")
        elif not entry.is_symlink():
            yield prefix + entry.name, folder / entry.name
