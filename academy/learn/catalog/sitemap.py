"""What crawlers are offered: every page that can be read with no account."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.http import require_safe

from academy.accounts.access import access_to, library_for
from academy.content.languages import offered_languages
from academy.content.library import Library
from academy.learn.addresses import course_url, lesson_url
from academy.site.origin import origin_of

_PRIVATE_AREAS = ("accounts", "me", "reports", "review", "search", "studio")


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    with translation.override(settings.LANGUAGE_CODE):
        pages = [(path.split("/", 2)[2], languages) for path, languages in _public_pages(library_for(AnonymousUser()))]
    context = {"origin": origin_of(request), "pages": pages}
    return render(request, "learn/catalog/sitemap.xml", context, content_type="application/xml")


@login_not_required
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    closed = ["/admin/", *(f"/{language}/{area}/" for language in offered_languages() for area in _PRIVATE_AREAS)]
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in closed), f"Sitemap: {origin_of(request)}/sitemap.xml"]
    return HttpResponse("\n".join(lines) + "\n", content_type="text/plain")


def _public_pages(library: Library) -> list[tuple[str, tuple[str, ...]]]:
    """Each page's path, and the languages that it is written in."""
    offered = offered_languages()
    pages = [(reverse(name), offered) for name in ("catalog", "glossary")]
    for course in library.courses:
        pages.append((course_url(course), offered))
        if access_to(AnonymousUser(), course).read:
            pages += [
                (lesson_url(lesson), tuple(filter(lesson.pages.__contains__, offered))) for lesson in course.lessons
            ]
    return pages
