"""The studio's front page: each course's lessons, with their drafts, lint problems and learners' reports."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from academy.authoring.lint.suite import Selection, check_library
from academy.content.courses import CourseFolder
from academy.content.folders import LessonFolder, slug_of
from academy.content.front_matter import is_id
from academy.content.languages import offered_languages
from academy.content.library import Library, current_library
from academy.content.records import Course, Problem
from academy.content.text import Text
from academy.progress.problems import open_reports
from academy.studio.access import obstacle_to_writing, studio_view
from academy.studio.atomic_writes import recover
from academy.studio.withdrawing import withdrawn_folders
from academy.studio.workspace import Subject, Workspace, drafted_ids

COURSES_PER_PAGE = 12

CourseContents = tuple[CourseFolder, list[LessonFolder]]


@dataclass(frozen=True)
class Row:
    # Empty when the studio cannot open it.
    id: str
    title: Text
    languages: Sequence[str] = field(default_factory=offered_languages)
    # Zero until it is published.
    position: int = 0
    last: bool = False
    exercise: bool = False
    draft: bool = False
    problems: Sequence[Problem] = ()
    reports: int = 0

    @property
    def errors(self) -> int:
        return sum(problem.severity == "error" for problem in self.problems)

    @property
    def warnings(self) -> int:
        return len(self.problems) - self.errors

    @property
    def missing_languages(self) -> list[str]:
        return [language for language in offered_languages() if language not in self.languages]


@dataclass(frozen=True)
class Section:
    course: Course
    own: Row
    lessons: list[Row]
    read_only: bool


def _courses_of(library: Library) -> list[CourseContents]:
    """The site's own courses come before the shipped ones."""
    return sorted(
        library.folders(), key=lambda each: (each[0].course.directory.parent == library.root, each[0].course.order)
    )


def _drafts_in(library: Library) -> list[Workspace]:
    subjects = [Subject(library, "lesson", each) for each in sorted(drafted_ids("lesson"))]
    subjects += [Subject(library, "course", each) for each in sorted(drafted_ids("course"))]
    return [workspace for subject in subjects if (workspace := subject.read()).draft]


def _sections_of(library: Library, courses: Iterable[CourseContents], drafts: Sequence[Workspace]) -> Iterator[Section]:
    """One section for each course. Its problems come from the lint rules that need no sandbox."""
    reports = Counter(open_reports().values_list("lesson_id", flat=True))
    drafted = {(each.subject.kind, each.subject.id) for each in drafts}
    for course_folder, folders in courses:
        course = course_folder.course
        problems = check_library(library, selection=Selection([course.directory.name], root=course.directory.parent))
        rows = []
        for position, folder in enumerate(folders, 1):
            lesson_id = _id_of(folder, library)
            row = Row(
                id=lesson_id,
                title=folder.lesson(course.id, position).title if folder.header else Text(folder.directory.name),
                languages=list(folder.pages),
                position=position,
                last=position == len(folders),
                exercise=folder.exercise is not None,
                draft=("lesson", lesson_id) in drafted,
                reports=reports[lesson_id],
                problems=[each for each in problems if each.file.is_relative_to(folder.directory)],
            )
            rows.append(row)
        rows += [_unpublished(each) for each in drafts if not each.directory and each.draft.course_id == course.id]
        own = Row(
            id=course.id if is_id(course.id) else "",
            title=course.title,
            draft=("course", course.id) in drafted,
            problems=[each for each in problems if each.file.parent == course.directory],
        )
        yield Section(course, own, rows, bool(obstacle_to_writing(library, course.directory.parent)))


def _id_of(folder: LessonFolder, library: Library) -> str:
    names = (folder.header.id if folder.header else "", slug_of(folder.directory))
    found = (name for name in filter(is_id, names) if Subject(library, "lesson", name).directory() == folder.directory)
    return next(found, "")


def _unpublished(workspace: Workspace) -> Row:
    exercise = "starter.py" in workspace.files
    return Row(workspace.subject.id, workspace.title, list(workspace.pages), exercise=exercise, draft=True)


@studio_view
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    library = current_library()
    recover(library)
    library.refresh()
    page = Paginator(_courses_of(library), COURSES_PER_PAGE).get_page(request.GET.get("page"))
    drafts = _drafts_in(library)
    context = {"page": page, "drafts": drafts, "sections": list(_sections_of(library, page, drafts))}
    withdrawn = [*withdrawn_folders(library, "course"), *withdrawn_folders(library, "lesson")]
    context["withdrawn"] = [subject.read() for subject in withdrawn]
    return render(request, "studio/overview.html", context)
