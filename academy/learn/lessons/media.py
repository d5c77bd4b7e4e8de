"""A lesson's images, attachments and videos, for those who may read it."""

import re
from contextlib import closing
from io import BytesIO
from pathlib import Path

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response, set_response_etag
from django.views.decorators.http import require_safe
from whitenoise.responders import StaticFile

from academy.accounts.roles import is_author
from academy.content.attachments import PLAYED_TYPES, attachment_in
from academy.content.images import IMAGE_POLICY, IMAGE_TYPES, asset_path
from academy.learn.lookup import lesson_or_404

_HEADERS = {"Content-Security-Policy": IMAGE_POLICY, "Cache-Control": "private, no-cache"}
# A player asks for the rest of the file and then reads at the film's pace, which would hold a thread throughout.
_LARGEST_PART = 2 * 1024 * 1024


@require_safe
def image(request: HttpRequest, lesson_id: str, path: str) -> HttpResponse:
    file = asset_path(lesson_or_404(request, lesson_id), path)
    if file is None:
        raise Http404
    response = HttpResponse(file.read_bytes(), content_type=IMAGE_TYPES[file.suffix.lower()], headers=_HEADERS)
    set_response_etag(response)
    return get_conditional_response(request, etag=response.get("ETag"), response=response) or response


@require_safe
def attachment(request: HttpRequest, lesson_id: str, path: str) -> HttpResponseBase:
    """Only a file that a page links to is served, except to authors, whose drafts may link to others."""
    lesson = lesson_or_404(request, lesson_id)
    is_offered = is_author(request.user) or any(path in page.attachments for page in lesson.pages.values())
    file = attachment_in(lesson.directory, path) if is_offered else None
    if file is None:
        raise Http404
    played_as = PLAYED_TYPES.get(file.suffix.lower())
    if played_as and (wanted := re.fullmatch(r"bytes=(\d{1,15})-(\d{0,15})", request.headers.get("Range", ""))):
        return _part_of(file, played_as, int(wanted[1]), int(wanted[2]) if wanted[2] else None)
    content_type = played_as or "application/octet-stream"
    return FileResponse(file.open("rb"), as_attachment=not played_as, content_type=content_type, headers=_HEADERS)


def _part_of(file: Path, content_type: str, first: int, last: int | None) -> HttpResponse:
    """Django's own file responses know nothing of ranges, without which a video cannot be wound forward."""
    furthest = first + _LARGEST_PART - 1
    wanted = {"HTTP_RANGE": f"bytes={first}-{furthest if last is None else min(last, furthest)}"}
    headers = [*_HEADERS.items(), ("Content-Type", content_type), ("Accept-Ranges", "bytes")]
    part = StaticFile(str(file), headers).get_response("GET", wanted)
    with closing(part.file or BytesIO()) as content:
        return HttpResponse(content.read(), status=part.status, headers=dict(part.headers))
