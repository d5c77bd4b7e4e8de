"""The institution's logo, and its privacy notice."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from academy.content.images import IMAGE_POLICY, IMAGE_TYPES


@login_not_required
@require_safe
@cache_control(max_age=3600)
def logo(request: HttpRequest) -> FileResponse:
    if settings.SITE_LOGO is None or not settings.SITE_LOGO.is_file():
        raise Http404
    content_type, headers = IMAGE_TYPES[settings.SITE_LOGO.suffix.lower()], {"Content-Security-Policy": IMAGE_POLICY}
    return FileResponse(settings.SITE_LOGO.open("rb"), content_type=content_type, headers=headers)


@login_not_required
@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    context = {
        "own_notice": settings.PRIVACY_URL,
        "has_model": bool(settings.LLM_BASE_URL),
        "guest_days": 0 if settings.REQUIRE_SIGN_IN else settings.GUEST_IDLE_DAYS,
        "account_days": settings.ACCOUNT_IDLE_DAYS,
    }
    return render(request, "learn/institution/privacy.html", context)
