"""What the editor's page shows of a draft."""

from dataclasses import dataclass
from functools import cached_property

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from academy.authoring.studio.conflicts import Conflict, conflicts_in
from academy.authoring.studio.names import EXERCISE_FILES, HOST_CODE, FileKind, is_writable, kind_of, language_of
from academy.authoring.studio.reviewing import Review
from academy.authoring.studio.subjects import Workspace, text_of
from academy.content.text import LANGUAGES


@dataclass(frozen=True)
class Entry:
    name: str
    changed: bool
    faulty: bool
    locked: bool


@dataclass(frozen=True)
class Desk:
    workspace: Workspace
    # The file that is open.
    name: str
    review: Review

    @property
    def kind(self) -> FileKind | None:
        return kind_of(self.name)

    @property
    def text(self) -> str:
        return "" if self.kind == "image" else text_of(self.workspace.files.get(self.name))

    @property
    def syntax(self) -> str:
        return "markdown" if self.name.endswith(".md") else "python" if self.name.endswith(".py") else "text"

    @property
    def locked(self) -> bool:
        return not is_writable(self.name)

    @property
    def conflicts(self) -> list[Conflict]:
        return conflicts_in(self.workspace)

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """By kind of file, in the order in which an author works on them."""
        faulty = {problem.file.as_posix() for problem in self.review.problems if problem.severity == "error"}
        first = (*EXERCISE_FILES, HOST_CODE)
        entries: dict[str, list[Entry]] = {"page": [], "exercise": [], "image": []}
        for name in sorted(self.workspace.files, key=lambda name: (first.index(name) if name in first else 9, name)):
            entry = Entry(name, name in self.workspace.draft.changes, name in faulty, not is_writable(name))
            entries[kind_of(name) or "exercise"].append(entry)
        return entries

    @property
    def missing_files(self) -> list[str]:
        pages = [f"{language}.md" for language in LANGUAGES if language not in self.workspace.pages]
        absent = [name for name in EXERCISE_FILES if name not in self.workspace.files]
        return pages + (absent if self.has_exercise else [])

    @property
    def has_exercise(self) -> bool:
        return any(name in self.workspace.files for name in EXERCISE_FILES)

    @property
    def faults(self) -> list[dict[str, int | str]]:
        """The errors to mark in the open file."""
        own = (each for each in self.review.problems if each.file.as_posix() == self.name and each.severity == "error")
        return [{"line": problem.line, "message": problem.message} for problem in own]

    @property
    def preview(self) -> SafeString:
        language = language_of(self.name) or get_language()
        pages, course = self.review.pages, self.review.course
        page = pages.get(language) or (None if self.kind == "page" else next(iter(pages.values()), None))
        context = {"kind": self.kind, "page": page, "scenarios": self.review.scenarios, "written_in": language}
        html = render_to_string("studio/_preview.html", {**context, "course": course})
        # Learners' addresses serve only the images that are published.
        lesson_id = self.workspace.subject.id
        return mark_safe(
            html.replace(f'="/media/lessons/{lesson_id}/', f'="{reverse("studio_upload", args=[lesson_id])}')
        )
