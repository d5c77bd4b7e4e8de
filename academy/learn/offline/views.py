"""The installable app: its manifest, its service worker and the page shown when there is no connection."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from academy.content.languages import offered_languages

# Tells the service worker that a page is nobody's, and may be kept for reading offline.
SHARED_HEADER = "X-Shared-Page"


def readable_offline(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Let the service worker keep the page as a visitor with no session sees it."""

    @wraps(view)
    def marked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = view(request, *args, **kwargs)
        if response.status_code == 200 and not request.user.is_authenticated:
            response[SHARED_HEADER] = "1"
            # It holds this browser's CSRF token, so no proxy may keep it.
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return marked


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"img/{name}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for name, size, purpose in [("app-192", 192, "any"), ("app-512", 512, "any"), ("app-maskable", 512, "maskable")]
    ]
    data = {
        "id": "/",
        "name": settings.SITE_NAME,
        "short_name": settings.SITE_NAME,
        "description": _("Learn the Model Context Protocol by running it."),
        "lang": get_language(),
        "start_url": reverse("catalog"),
        "scope": "/",
        "display": "standalone",
        "background_color": "#faf8f3",
        "theme_color": "#0b5f54",
        "icons": icons,
    }
    return JsonResponse(data, content_type="application/manifest+json")


@login_not_required
@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """A worker controls only the paths below its own, so this one at the root loads the real one.

    The address of the static files changes with each release, which is what makes browsers update it.
    """
    script = (
        f'const STATIC_URL = "{settings.STATIC_URL}";\n'
        f"const LANGUAGES = {json.dumps(offered_languages())};\n"
        f'const SHARED_HEADER = "{SHARED_HEADER}";\n'
        f'importScripts("{static("js/offline/service-worker.js")}");\n'
    )
    return HttpResponse(script, content_type="text/javascript")


@login_not_required
@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    response = render(request, "learn/offline/offline.html")
    response[SHARED_HEADER] = "1"
    return response
