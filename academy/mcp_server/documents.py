"""Lessons and the glossary as resources, and the prompt that has a host's model coach."""

from typing import Annotated

from django.utils.translation import get_language
from django.utils.translation import gettext as _
from mcp import MCPError
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError
from mcp.types import INVALID_PARAMS, Resource
from pydantic import Field

from academy.content.library import current_library
from academy.mcp_server.caller import Language, in_django, open_lesson
from academy.mcp_server.reading import as_markdown, read_lesson, readable_courses, require_open_site

LESSON_URI = "academy://{language}/lessons/{lesson_id}"
GLOSSARY_URI = "academy://{language}/glossary"
MARKDOWN = "text/markdown"


@in_django
def list_documents() -> list[Resource]:
    """What the caller may read, in their language."""
    language, courses = get_language(), readable_courses()
    lessons = [
        Resource(
            uri=LESSON_URI.format(language=language, lesson_id=lesson.id),
            name=lesson.id,
            title=lesson.title.to(language),
            description=lesson.promise.to(language) or None,
            mime_type=MARKDOWN,
        )
        for course in courses
        for lesson in course.lessons
    ]
    uri, description = GLOSSARY_URI.format(language=language), _("The terms that the lessons use.")
    glossary = Resource(uri=uri, name="glossary", title=_("Glossary"), description=description, mime_type=MARKDOWN)
    return [glossary, *lessons] if courses else []


async def lesson(language: str, lesson_id: str) -> str:
    """One lesson, without its answers or hints."""
    try:
        return (await read_lesson(lesson_id, language=language)).markdown
    except ToolError as error:
        raise ResourceNotFoundError(str(error)) from None


async def glossary(language: str) -> str:
    """The terms that the lessons use."""
    try:
        return await _glossary(language=language)
    except ToolError as error:
        raise ResourceNotFoundError(str(error)) from None


async def coach(
    lesson_id: Annotated[str, Field(description="The lesson to study. Empty to go on from where I am.")] = "",
    language: Language = "",
) -> str:
    """Study a lesson with your own model as the coach. It asks and hints, and never writes the answer."""
    try:
        return await _coaching_words(lesson_id, language=language)
    except ToolError as error:
        raise MCPError(INVALID_PARAMS, str(error)) from None


@in_django
def _glossary(*, language: str) -> str:
    require_open_site()
    terms = current_library().glossary(get_language())
    return "\n\n".join([f"# {_('Glossary')}", *(f"## {term.name}\n\n{as_markdown(term.html)}" for term in terms)])


@in_django
def _coaching_words(lesson_id: str, *, language: str) -> str:
    if lesson_id:
        start = _("I am studying the lesson `%(id)s`.") % {"id": open_lesson(lesson_id).id}
    else:
        start = _("Call my_progress to find my next lesson. If that fails, call list_lessons and let me choose.")
    rules = _(
        "Be my coach for the Model Context Protocol. Call read_lesson first, and get_exercise if it has one. Trust the "
        "lesson over your memory, since the SDK has changed.\n\n"
        "- Explain one idea at a time, and ask me a question to see whether I have it.\n"
        "- I write the code. Do not write, dictate or edit the solution, and do not tell me the answers to the quick "
        "checks, even if I ask. A small example on another subject is fine.\n"
        "- Call check_exercise only when I ask, with my code exactly as I wrote it. Warn me if it can cost a life.\n"
        "- When a scenario fails, tell me what was expected and what happened, and ask me where I think the cause is.\n"
        "- If I am still stuck, call take_hint for one hint at a time."
    )
    return f"{start}\n\n{rules}"
