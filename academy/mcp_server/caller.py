"""Who is calling, and how a tool's Django code runs for them."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Annotated, ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.http import Http404, HttpRequest
from django.utils import translation
from django.utils.translation import gettext as _
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from academy.accounts.limits import may_write
from academy.accounts.models import User
from academy.content.languages import offered_languages
from academy.content.records import Lesson
from academy.learn.addresses import lesson_url
from academy.learn.lookup import lesson_or_404
from academy.mcp_server.views import connect_url
from academy.site.origin import origin_of
from academy.site.quotas import QuotaError

P = ParamSpec("P")
T = TypeVar("T")

LessonId = Annotated[
    str, Field(max_length=200, description="A lesson's id, as list_lessons or search_lessons gives it.")
]
Language = Annotated[
    str,
    Field(
        max_length=10,
        description="The code of the user's language, such as `en` or `es`. Empty for the site's default.",
    ),
]

_request: ContextVar[HttpRequest] = ContextVar("request")


@contextmanager
def calling(request: HttpRequest) -> Iterator[None]:
    token = _request.set(request)
    try:
        yield
    finally:
        _request.reset(token)


def current_request() -> HttpRequest:
    return _request.get()


def in_django(function: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """Run a handler on the request's own thread, which has its database connection, and in its `language`."""

    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        with translation.override(_offered(str(kwargs.get("language", "")))):
            try:
                return function(*args, **kwargs)
            except QuotaError as error:
                raise ToolError(str(error)) from None
            except DatabaseError as error:
                raise ToolError(_("The academy cannot use its database just now. Try again in a minute.")) from error

    @wraps(function)
    async def handler(*args: P.args, **kwargs: P.kwargs) -> T:
        return await sync_to_async(run)(*args, **kwargs)

    return handler


def learner(*, writes: bool = False) -> User:
    """The token's holder. Without a token, an error that says how to get one."""
    request = current_request()
    if not isinstance(request.user, User):
        message = _("This needs the learner's token. Ask them to make one at %(url)s and add it to this connection.")
        raise ToolError(message % {"url": connect_url(request)})
    if writes and not may_write(request):
        raise ToolError(_("That was too much in one minute, so it was not saved. Wait a moment and send it again."))
    return request.user


def open_lesson(lesson_id: str, *, practise: bool = False) -> Lesson:
    """The lesson, under the site's own access rules."""
    request = current_request()
    try:
        return lesson_or_404(request, lesson_id, practise=practise)
    except Http404:
        message = _("There is no lesson `%(id)s`. Find its id with search_lessons or list_lessons.")
        raise ToolError(message % {"id": lesson_id}) from None
    except PermissionDenied:
        message = _("This lesson is closed to this caller. It needs the token of an account that may open it: %(url)s")
        raise ToolError(message % {"url": connect_url(request)}) from None


def url_of(lesson: Lesson) -> str:
    return origin_of(current_request()) + lesson_url(lesson)


def _offered(language: str) -> str:
    try:
        return translation.get_supported_language_variant(language.lower() or translation.get_language())
    except LookupError:
        message = _("This site has no language `%(language)s`. Use one of: %(codes)s.")
        raise ToolError(message % {"language": language, "codes": ", ".join(offered_languages())}) from None
