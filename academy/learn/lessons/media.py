"""The images that a lesson's Markdown refers to."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, set_response_etag
from django.views.decorators.http import require_safe

from academy.content.images import IMAGE_POLICY, IMAGE_TYPES, asset_path
from academy.learn.lookup import lesson_or_404


@require_safe
def image(request: HttpRequest, lesson_id: str, path: str) -> HttpResponse:
    file = asset_path(lesson_or_404(request, lesson_id), path)
    if file is None:
        raise Http404
    headers = {"Content-Security-Policy": IMAGE_POLICY, "Cache-Control": "private, no-cache"}
    response = HttpResponse(file.read_bytes(), content_type=IMAGE_TYPES[file.suffix.lower()], headers=headers)
    set_response_etag(response)
    return get_conditional_response(request, etag=response.get("ETag"), response=response) or response
