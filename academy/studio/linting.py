"""Linting a draft and writing its samples' replies. Both work on a copy in a temporary folder."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.translation import gettext as _

from academy.authoring.lint.courses import check_course
from academy.authoring.lint.runner import Runner
from academy.authoring.lint.suite import check_lesson, update_replies
from academy.content.courses import read_course_folder
from academy.content.folders import read_lesson_folder
from academy.content.front_matter import FrontMatter
from academy.content.pages import has_errors
from academy.content.records import Course, Page, Problem
from academy.grading.exercise import ExerciseError, load_exercise
from academy.grading.records import Scenario
from academy.sandbox.errors import SandboxUnavailableError
from academy.studio.drafts import editing, put
from academy.studio.errors import StudioError
from academy.studio.filenames import kind_of, require_writable
from academy.studio.merging import MARKER
from academy.studio.store import Signature
from academy.studio.workspace import Subject, Workspace, text_of


@dataclass(frozen=True)
class LintResult:
    # Errors first. Each file is named by its path inside the subject's folder.
    problems: tuple[Problem, ...]
    # By language. Broken blocks are left out, and so is a page whose front matter cannot be read.
    pages: Mapping[str, Page] = field(default_factory=dict)
    scenarios: tuple[Scenario, ...] = ()
    course: Course | None = None

    @property
    def passed(self) -> bool:
        return not has_errors(self.problems)


def lint_draft(workspace: Workspace, runner: Runner | None = None) -> LintResult:
    """Lint the draft. With a runner, also run its samples and exercise in the sandbox."""
    with _temporary_copy(workspace) as folder, _needing_the_sandbox():
        is_lesson = workspace.subject.kind == "lesson"
        found = _lint_lesson(workspace, folder, runner) if is_lesson else _lint_course(workspace, folder)
    problems = [
        replace(each, file=each.file.relative_to(folder) if each.file.is_relative_to(folder) else Path(each.file.name))
        for each in (*found.problems, *_markers(workspace, folder))
    ]
    return replace(found, problems=tuple(sorted(problems, key=lambda each: (each.severity, each.file, each.line))))


def write_replies(subject: Subject, runner: Runner, signature: Signature, tab: str = "") -> list[str]:
    """Run the samples, write what the SDK sends under them in the draft, and return the files that changed."""
    before = subject.read()
    with _temporary_copy(before) as folder, _needing_the_sandbox():
        written = {path.name: path.read_bytes() for path in update_replies([folder], runner, home=before.home)}
    with editing(subject, signature) as workspace:
        if any(workspace.files.get(name) != before.files[name] for name in written):
            raise StudioError(_("The draft changed while it was being checked. Try again."))
        for name, content in written.items():
            # The text around the replies is still its author's.
            change = workspace.draft.changes.get(name)
            put(workspace, name, content, change.signature if change else signature, tab=change.tab if change else tab)
    return list(written)


@contextmanager
def _temporary_copy(workspace: Workspace) -> Iterator[Path]:
    # Linting executes scenarios.py, so it must be the published one even if the draft's file was tampered with.
    for name in workspace.draft.changes:
        require_writable(name)
    with TemporaryDirectory(prefix="academy-draft-") as temporary:
        folder = Path(temporary).resolve() / workspace.home.name
        folder.mkdir()
        for name, content in workspace.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # The lint rules ask only whether an image exists.
            (folder / name).write_bytes(b"" if kind_of(name) == "image" else content)
        yield folder


@contextmanager
def _needing_the_sandbox() -> Iterator[None]:
    try:
        yield
    except SandboxUnavailableError as error:
        message = _("The sandbox is busy or cannot start, so nothing was checked. Your draft is saved: try again.")
        raise StudioError(message) from error


def _lint_lesson(workspace: Workspace, directory: Path, runner: Runner | None) -> LintResult:
    subject, library = workspace.subject, workspace.subject.library
    folder = read_lesson_folder(directory, library.locate, home=workspace.home)
    problems = list(check_lesson(directory, library, runner, home=workspace.home))
    published = library.lesson(subject.id)
    # A folder that is published but not served may need another id to be mended.
    if published or not workspace.directory:
        problems += _changed_ids(subject, (header.front_matter for header in folder.pages.headers.values()))
    if published and folder.pages and not has_errors(problems):
        page = next(iter(folder.pages.values()))
        problems += _lost_questions(published.page(page.language), page)
    scenarios: tuple[Scenario, ...] = ()
    if folder.exercise:
        with suppress(ExerciseError):  # It is already among the problems.
            scenarios = load_exercise(folder.exercise).scenarios
    return LintResult(tuple(problems), dict(folder.pages), scenarios)


def _lint_course(workspace: Workspace, directory: Path) -> LintResult:
    library, root = workspace.subject.library, workspace.home.parent

    def at_home(path: Path) -> Path:
        return root / path.relative_to(directory.parent) if path.is_relative_to(directory.parent) else path

    folder = read_course_folder(directory, lambda path: library.locate(at_home(path)))
    links = {
        path: tuple(replace(link, target=link.target and at_home(link.target)) for link in own)
        for path, own in folder.links.items()
    }
    course = replace(folder.course, directory=workspace.home)
    problems = list(check_course(replace(folder, course=course, links=links), library))
    problems += _changed_ids(workspace.subject, folder.front_matter.values())
    return LintResult(tuple(problems), course=course)


def _changed_ids(subject: Subject, pages: Iterable[FrontMatter]) -> Iterator[Problem]:
    for front_matter in pages:
        if front_matter.word("id") != subject.id:
            message = _("An id never changes, because progress and links hang on it. Write `id: %(id)s` again.")
            yield Problem(front_matter.path, front_matter.line("id"), message % {"id": subject.id})


def _lost_questions(published: Page, draft: Page) -> Iterator[Problem]:
    kept = {question.id for question in draft.questions}
    for question in published.questions:
        if question.id not in kept:
            message = _("The question `%(id)s` is gone. If you only reworded it, keep its id: answers hang on it.")
            yield Problem(draft.path, 1, message % {"id": question.id}, "warning")


def _markers(workspace: Workspace, folder: Path) -> Iterator[Problem]:
    for name, change in workspace.draft.changes.items():
        text = text_of(change.content) if kind_of(name) != "image" else ""
        if found := MARKER.search(text):
            message = _("Two versions are still side by side here. Keep what you want, and delete the marker lines.")
            yield Problem(folder / name, text.count("\n", 0, found.start()) + 1, message)
