"""Finding and reading lessons: what a visitor may do with no token."""

from textwrap import shorten
from typing import Annotated

from django.utils.translation import get_language
from django.utils.translation import gettext as _
from markdownify import markdownify
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from academy.accounts.access import access_to, library_for
from academy.content.readable import readable_html
from academy.content.records import Course, Lesson, Passage
from academy.content.search import search
from academy.mcp_server.caller import Language, LessonId, current_request, in_django, open_lesson, url_of
from academy.progress.standing import completed_lesson_ids

_MOST_MATCHES = 8
_EXCERPT_CHARACTERS = 240


class ListedLesson(BaseModel):
    id: str
    title: str
    has_exercise: bool
    completed: bool


class ListedCourse(BaseModel):
    id: str
    title: str
    lessons: list[ListedLesson]


class Catalogue(BaseModel):
    courses: list[ListedCourse] = Field(description="In the order in which to take them.")


class Match(BaseModel):
    lesson_id: str
    title: str
    section: str
    excerpt: str


class Matches(BaseModel):
    matches: list[Match] = Field(description="The best first. Empty if no lesson has any of the words.")


class LessonText(BaseModel):
    id: str
    title: str
    language: str
    url: str = Field(description="The lesson's page, where its quick checks are answered.")
    markdown: str
    has_exercise: bool


@in_django
def list_lessons(
    course_id: Annotated[str, Field(max_length=200, description="List only this course. Empty for all.")] = "",
    language: Language = "",
) -> Catalogue:
    """List the courses and their lessons, in the order of the path. To find a subject, use search_lessons instead."""
    courses = readable_courses()
    chosen = [course for course in courses if course_id in ("", course.id)]
    if course_id and not chosen:
        ids = ", ".join(course.id for course in courses)
        raise ToolError(_("There is no course `%(id)s`. The courses are: %(ids)s.") % {"id": course_id, "ids": ids})
    completed = completed_lesson_ids(current_request().user)
    return Catalogue(courses=[_listed(course, completed) for course in chosen])


@in_django
def search_lessons(
    query: Annotated[str, Field(min_length=1, max_length=200, description="A few keywords, such as `bearer token`.")],
    language: Language = "",
) -> Matches:
    """Find the lessons that teach a subject. It gives up to eight, each with a short excerpt: then call read_lesson."""
    lessons = [lesson for course in readable_courses() for lesson in course.lessons]
    best: dict[str, Match] = {}
    for hit in search(lessons, query, get_language()):
        if len(best) < _MOST_MATCHES and hit.lesson.id not in best:
            best[hit.lesson.id] = _match(hit.lesson, hit.passage)
    return Matches(matches=list(best.values()))


@in_django
def read_lesson(lesson_id: LessonId, language: Language = "") -> LessonText:
    """Read one lesson as Markdown, with its samples and the SDK's real replies. It holds no answers or hints."""
    lesson = open_lesson(lesson_id)
    page = lesson.page(get_language())
    return LessonText(
        id=lesson.id,
        title=page.title,
        language=page.language,
        url=url_of(lesson),
        markdown=as_markdown(readable_html(page)),
        has_exercise=lesson.exercise is not None,
    )


def readable_courses() -> list[Course]:
    user = current_request().user
    return [course for course in library_for(user).courses if access_to(user, course).read]


def require_open_site() -> None:
    """A site that requires sign-in offers a stranger nothing."""
    if not readable_courses():
        raise ToolError(_("This site shows nothing without a token."))


def as_markdown(html: str) -> str:
    return markdownify(html, heading_style="ATX", bullets="-", escape_underscores=False).strip()


def _listed(course: Course, completed: frozenset[str]) -> ListedCourse:
    lessons = [
        ListedLesson(
            id=lesson.id,
            title=lesson.title.to(get_language()),
            has_exercise=lesson.exercise is not None,
            completed=lesson.id in completed,
        )
        for lesson in course.lessons
    ]
    return ListedCourse(id=course.id, title=course.title.to(get_language()), lessons=lessons)


def _match(lesson: Lesson, passage: Passage) -> Match:
    excerpt = shorten(passage.text, _EXCERPT_CHARACTERS, placeholder=" …")
    return Match(lesson_id=lesson.id, title=lesson.title.to(get_language()), section=passage.heading, excerpt=excerpt)
