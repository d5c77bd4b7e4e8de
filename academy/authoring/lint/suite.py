"""Every check, for a library or for one lesson's folder. Without a runner, no code is executed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from academy.authoring.lint.courses import check_course
from academy.authoring.lint.exercises import Proof, plan_exercise
from academy.authoring.lint.guessing import check_habits, check_standouts
from academy.authoring.lint.leftovers import check_leftovers
from academy.authoring.lint.links import Place, check_links
from academy.authoring.lint.pages import check_pages
from academy.authoring.lint.replies import write_results
from academy.authoring.lint.runner import Runner
from academy.authoring.lint.samples import check_samples
from academy.authoring.lint.strictness import prove_strict
from academy.content.folders import LessonFolder, page_files, read_lesson_folder
from academy.content.languages import lazy_words, offered_languages, worded
from academy.content.library import Library
from academy.content.links import GLOSSARY_FOLDER
from academy.content.records import Course, Problem, Words
from academy.site.environment import cpu_count


@dataclass(frozen=True)
class Selection:
    """Courses and lessons, by id or by folder name, since a broken one may have no id. Empty means everything."""

    courses: Collection[str] = ()
    lessons: Collection[str] = ()
    # Narrows it to one of the library's folders of courses.
    root: Path | None = None

    @property
    def everything(self) -> bool:
        return not self.courses and not self.lessons

    def has_course(self, course: Course) -> bool:
        is_named = self.everything or course.id in self.courses or course.directory.name in self.courses
        return is_named and self.root in (None, course.directory.parent)

    def has_lesson(self, folder: LessonFolder) -> bool:
        is_named = any(name in self.lessons for name in folder.names)
        return is_named and self.root in (None, folder.directory.parent.parent)


@dataclass
class _Plan:
    problems: list[Problem] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)

    def carry_out(self, runner: Runner | None, workers: int) -> tuple[Problem, ...]:
        if runner:
            executor = ThreadPoolExecutor(workers)
            try:
                for found in executor.map(lambda proof: proof(runner), self.proofs):
                    self.problems += found
            finally:
                executor.shutdown(cancel_futures=True)
        return tuple(sorted(dict.fromkeys(self.problems), key=lambda problem: (problem.file, problem.line)))


def check_library(
    library: Library, runner: Runner | None = None, selection: Selection | None = None, *, mutants: bool = False
) -> tuple[Problem, ...]:
    """Raises SandboxUnavailableError."""
    selection = selection or Selection()
    plan = _Plan()
    folders = selected_lessons(library, selection)
    for folder in folders:
        _plan_lesson(plan, folder, folder.directory, library, run=runner is not None)
        if mutants and folder.exercise:
            plan.proofs.append(partial(prove_strict, folder.exercise))
    directories = {folder.directory for folder in folders}
    for course_folder, _lessons in library.folders():
        if selection.has_course(course_folder.course):
            directories.add(course_folder.course.directory)
            plan.problems += check_course(course_folder, library)
    plan.problems += [clash for clash in library.clashes if clash.file.parent in directories]
    for course in filter(selection.has_course, library.courses):
        plan.problems += _check_habits([course], worded("the course `{id}`", id=course.id), course.directory)
    if selection.everything:
        plan.problems += _check_glossary(library)
        if len(library.courses) > 1 and selection.root is None:
            plan.problems += _check_habits(library.courses, _("all courses"), library.courses[0].directory)
    return plan.carry_out(runner, cpu_count())


def check_lesson(
    directory: Path, library: Library, runner: Runner | None = None, *, home: Path | None = None
) -> tuple[Problem, ...]:
    """Check one folder as it is on disk. Raises SandboxUnavailableError.

    For a draft kept elsewhere, `home` is the folder of the library that it will be published in.
    """
    home = (home or directory).resolve()
    folder = read_lesson_folder(directory, library.locate, home=home)
    plan = _Plan()
    _plan_lesson(plan, folder, home, library, run=runner is not None)
    if (header := folder.header) and (owner := library.lesson(header.id)) and owner.directory != home:
        message = worded(
            "The id `{id}` already belongs to the lesson “{title}”. Choose another.",
            id=header.id,
            title=lazy_words(owner.title),
        )
        plan.problems.append(Problem(header.front_matter.path, header.front_matter.line("id"), message))
    # One at a time, since the pool may also be serving learners.
    return plan.carry_out(runner, 1)


def update_replies(directories: Iterable[Path], runner: Runner, *, home: Path | None = None) -> list[Path]:
    """Write the real replies and output into these lessons, and return the files that changed.

    `home` is as for `check_lesson`.
    """
    with ThreadPoolExecutor(cpu_count()) as executor:
        return [path for paths in executor.map(partial(_update_replies, runner, home), directories) for path in paths]


def selected_lessons(library: Library, selection: Selection) -> list[LessonFolder]:
    return [
        folder
        for course_folder, folders in library.folders()
        for folder in folders
        if selection.has_course(course_folder.course) or selection.has_lesson(folder)
    ]


def _plan_lesson(plan: _Plan, folder: LessonFolder, home: Path, library: Library, *, run: bool) -> None:
    plan.problems += [*folder.problems(), *check_pages(folder)]
    for language, page in folder.pages.items():
        document = folder.pages.document(language)
        plan.problems += check_links(document.links, Place(page.path, language, document.anchors, home), library)
        plan.problems += [*check_standouts(page), *check_leftovers(page.path)]
    plan.proofs.append(partial(_prove_samples, folder))
    if folder.exercise:
        problems, proofs = plan_exercise(folder.exercise, run=run)
        plan.problems += problems
        plan.proofs += proofs


def _prove_samples(folder: LessonFolder, runner: Runner) -> list[Problem]:
    """Languages take turns, so that a sample that they share runs once."""
    documents = map(folder.pages.document, folder.pages)
    return [problem for document in documents for problem in check_samples(document, runner, folder.support).problems]


def _update_replies(runner: Runner, home: Path | None, directory: Path) -> list[Path]:
    def read() -> LessonFolder:
        return read_lesson_folder(directory, lambda folder: None, home=home)

    changed = []
    for language in read().pages:
        # Running takes a while, and the author may save meanwhile. The second pass is fresh, and recalls the first.
        for _attempt in range(2):
            folder = read()
            document = folder.pages.document(language)
            results = check_samples(document, runner, folder.support).unprinted
        if results:
            write_results(document.page.path, results)
            changed.append(document.page.path)
    return changed


def _check_habits(courses: Sequence[Course], subject: Words, directory: Path) -> Iterator[Problem]:
    for language in offered_languages():
        pages = [lesson.pages[language] for course in courses for lesson in course.lessons if language in lesson.pages]
        yield from check_habits(pages, subject, directory / f"{language}.md")


def _check_glossary(library: Library) -> Iterator[Problem]:
    for root in library.roots[1:]:
        for path in page_files(root / GLOSSARY_FOLDER).values():
            message = _("Only the main folder's glossary is shown. Explain these terms in a lesson.")
            yield Problem(path, 1, message, "warning")
    glossary = library.glossary_files()
    yield from glossary.problems
    for path, links in glossary.links.items():
        yield from check_leftovers(path)
        anchors = [term.id for term in library.glossary(path.stem)]
        yield from check_links(links, Place(path, path.stem, anchors, path.parent), library)
