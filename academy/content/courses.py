"""A course's own files, which describe it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast, get_args

from django.utils.translation import gettext_lazy as _

from academy.content.audience import locked, may_be_assigned, may_limit_audience, misplaced_limits
from academy.content.files import composed, read_text
from academy.content.folders import page_files, slug_of
from academy.content.front_matter import FrontMatter, read_front_matter
from academy.content.languages import offered_languages, worded
from academy.content.links import Link, Linker, Locate
from academy.content.markdown.parser import parse_blocks
from academy.content.markdown.rendering import Renderer
from academy.content.pages import has_errors
from academy.content.records import Audience, ContentError, Course, Level, Problem, Track
from academy.content.text import Text

COURSE_KEYS = ("id", "title", "promise", "level", "order", "tracks", "prerequisites", "audience", "public_text")
# The keys that are not words to translate. One language may give them for all.
_SETTINGS = ("id", "level", "order", "tracks", "prerequisites", "audience", "public_text")
_LAST = 1_000_000


@dataclass(frozen=True)
class CourseFolder:
    # Without its lessons.
    course: Course
    problems: tuple[Problem, ...]
    front_matter: Mapping[str, FrontMatter]
    links: Mapping[Path, tuple[Link, ...]]


def read_course_folder(directory: Path, locate: Locate, earlier: CourseFolder | None = None) -> CourseFolder:
    """Never raises, since a course's lessons are served even when its own files are broken."""
    problems: list[Problem] = []
    found: dict[str, FrontMatter] = {}
    descriptions: dict[str, str] = {}
    links = {}
    must_lock = False
    files = page_files(directory)
    if not files:
        message = _("The course has no description, so its folder's name is its id and its title. Add this file.")
        problems.append(Problem(directory / f"{offered_languages()[0]}.md", 1, message, "warning"))
    for language, path in files.items():
        try:
            front_matter = read_front_matter(composed(read_text(path)), path)
            limits = misplaced_limits(front_matter, COURSE_KEYS)
            problems += limits.values()
            must_lock |= bool(limits)
            front_matter.identity()
            front_matter.warn_of_unknown(COURSE_KEYS, but_on=limits)
            found[language] = front_matter
            renderer = Renderer(path, Linker(directory, language, locate=locate))
            descriptions[language] = renderer.html(parse_blocks(front_matter.body, {}))
            problems += renderer.problems
            links[path] = tuple(renderer.linker.links)
        except ContentError as error:
            problems.append(error.problem_in(path))
    course = _course(directory, found, Text(**descriptions))
    problems += [problem for front_matter in found.values() for problem in front_matter.problems]
    problems += _disagreements(list(found.values()))
    if has_errors(problems):
        if earlier and earlier.front_matter:
            course, found = earlier.course, dict(earlier.front_matter)
        # A slip of the keyboard must not publish a private course.
        if must_lock or (course.audience == "open" and any(map(may_limit_audience, files.values()))):
            course = locked(course)
        if any(map(may_be_assigned, files.values())):
            course = replace(course, audience="assigned")
    elif earlier and not files:
        # `git checkout` removes a file before it writes the new one.
        course = replace(course, audience=earlier.course.audience)
    return CourseFolder(course, tuple(problems), found, links)


def _course(directory: Path, found: Mapping[str, FrontMatter], description: Text) -> Course:
    def giving(key: str) -> FrontMatter:
        return next((each for each in found.values() if key in each.entries), FrontMatter(directory, {}, ""))

    order = giving("order").number("order")
    return Course(
        id=giving("id").word("id") or slug_of(directory),
        slug=slug_of(directory),
        directory=directory,
        title=Text(**{language: each.text("title") for language, each in found.items()}) or Text(directory.name),
        promise=Text(**{language: each.text("promise") for language, each in found.items()}),
        description_html=description,
        level=cast(Level, giving("level").choice("level", get_args(Level)) or "beginner"),
        order=_LAST if order is None else order,
        prerequisites=giving("prerequisites").words("prerequisites"),
        audience=cast(Audience, giving("audience").choice("audience", get_args(Audience)) or "open"),
        public_text=giving("public_text").flag("public_text"),
        lessons=(),
        tracks=cast(tuple[Track, ...], giving("tracks").choices("tracks", get_args(Track))),
    )


def _disagreements(found: list[FrontMatter]) -> list[Problem]:
    return [
        Problem(
            other.path,
            other.line(key),
            worded("`{key}` is not as in {file}. Make them the same.", key=key, file=found[0].path.name),
        )
        for other in found[1:]
        for key in _SETTINGS
        if key in other.entries and key in found[0].entries and _value(other, key) != _value(found[0], key)
    ]


def _value(front_matter: FrontMatter, key: str) -> set[str]:
    return {word.lower() for word in front_matter.words(key)}
