"""A course is described in every language, and can be reached."""

from collections.abc import Iterator

from academy.authoring.lint.leftovers import check_leftovers
from academy.authoring.lint.links import Place, check_links
from academy.content.courses import CourseFolder
from academy.content.folders import page_files, shown_languages
from academy.content.languages import offered_languages, worded
from academy.content.library import Library
from academy.content.records import Course, Problem, Words


def check_course(folder: CourseFolder, library: Library) -> Iterator[Problem]:
    course = folder.course
    files = page_files(course.directory)
    unshown = {path for language, path in files.items() if language not in shown_languages(files)}
    # Settings are read from every language's file, so an error in any of them counts.
    yield from (each for each in folder.problems if each.severity == "error" or each.file not in unshown)
    for language in offered_languages():
        if files and language not in files:
            message = worded("The course has no translation. Add `{language}.md` beside this file.", language=language)
            yield Problem(next(iter(files.values())), 1, message, "warning")
    for path, links in folder.links.items():
        if path not in unshown:
            yield from check_leftovers(path)
            yield from check_links(links, Place(path, path.stem, (), course.directory), library)
    stating = next((each for each in folder.front_matter.values() if "prerequisites" in each.entries), None)
    for prerequisite in course.prerequisites:
        if stating and (message := _prerequisite_fault(course, prerequisite, library)):
            yield Problem(stating.path, stating.line("prerequisites"), message)


def _prerequisite_fault(course: Course, prerequisite: str, library: Library) -> Words:
    # A draft of the course may have another `order` than the published one.
    courses = (course if each.id == course.id else each for each in library.courses)
    path = [each.id for each in sorted(courses, key=lambda each: each.order)]
    if library.hides(prerequisite):
        return ""
    if prerequisite not in path:
        return worded(
            "No course with lessons has the id `{prerequisite}`. These do: {names}.",
            prerequisite=prerequisite,
            names=", ".join(path),
        )
    if course.id in path and path.index(prerequisite) >= path.index(course.id):
        return worded(
            "`{prerequisite}` does not come before this course on the path. Change an `order`, or remove it.",
            prerequisite=prerequisite,
        )
    return ""
