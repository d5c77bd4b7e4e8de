"""Finding something to learn: the catalogue, a course's outline, search and the glossary."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from academy.accounts.access import access_to, library_for
from academy.accounts.assignments import has_assignments
from academy.accounts.models import User
from academy.accounts.submissions import once
from academy.learn.addresses import course_url, lesson_url, moved_to
from academy.learn.catalog.glossary import entries_for
from academy.learn.catalog.outline import by_level, first_open_lesson, outline_of, prerequisites_of, stops_of, tracks_of
from academy.learn.catalog.search import MAX_QUERY_CHARACTERS, readable_courses, results_for
from academy.learn.catalog.showcase import showcase
from academy.learn.catalog.structured_data import catalog_data, course_data
from academy.learn.offline.views import readable_offline
from academy.learn.progress import progress_of
from academy.progress.practice import practise_again
from academy.progress.standing import continue_lesson
from academy.site.origin import origin_of


@require_safe
@vary_on_headers("Accept-Language", "Cookie")
def choose_language(request: HttpRequest) -> HttpResponse:
    """Django has already chosen: by the cookie that the language switch sets, and else by the browser's languages."""
    return redirect("catalog")


@require_safe
@readable_offline
def catalog(request: HttpRequest) -> HttpResponse:
    library = library_for(request.user)
    stops = stops_of(library, request.user, progress_of(request).completed)
    outlines = [stop.outline for stop in stops]
    tracks, resume = tracks_of(stops), continue_lesson(request.user, library)
    track = next((each for each in tracks if each.id == request.GET.get("track")), None)
    done = sum(outline.done for outline in outlines)
    context = {
        "stages": by_level(track.stops if track else stops),
        "tracks": tracks,
        "track": track,
        "is_returning": resume or done or has_assignments(request.user),
        "here": next((each for each in outlines if resume and each.course.id == resume.course_id), None),
        "courses": len(stops),
        "lessons": sum(len(outline.entries) for outline in outlines),
        "exercises": sum(outline.exercises for outline in outlines),
        "done": done,
        "start": first_open_lesson(stops),
        "resume": resume,
        "showcase": showcase(),
        "structured_data": catalog_data(origin_of(request), [outline.course for outline in outlines]),
    }
    return render(request, "learn/catalog/catalog.html", context)


@require_safe
@readable_offline
def course(request: HttpRequest, course_id: str) -> HttpResponse:
    library = library_for(request.user)
    course = library.course(course_id) or next((each for each in library.courses if each.slug == course_id), None)
    if course is None:
        raise Http404
    if course.id != course_id:
        return moved_to(request, course_url(course))
    access = access_to(request.user, course)
    context = {
        "course": course,
        "access": access,
        "outline": outline_of(course, access, progress_of(request).completed),
        "prerequisites": prerequisites_of(library, course),
        "leads_to": [each for each in library.courses if course.id in each.prerequisites],
        "structured_data": course_data(origin_of(request), course),
    }
    return render(request, "learn/catalog/course.html", context)


@require_POST
@once
def practise(request: HttpRequest, course_id: str) -> HttpResponse:
    course = library_for(request.user).course(course_id)
    if course is None or not course.lessons:
        raise Http404
    if not isinstance(request.user, User) or not access_to(request.user, course).practise:
        raise PermissionDenied
    practise_again(request.user, course, now=timezone.now())
    messages.success(request, _("The course is ready to practise again. Your old code is under Replaced code."))
    return redirect(lesson_url(course.lessons[0]))


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()[:MAX_QUERY_CHARACTERS]
    results = results_for(library_for(request.user), request.user, query, get_language())
    context = {"query": query, "results": results, "max_characters": MAX_QUERY_CHARACTERS}
    return render(request, "learn/catalog/search.html", context)


@require_safe
def glossary(request: HttpRequest) -> HttpResponse:
    library, language = library_for(request.user), get_language()
    lessons = [lesson for course in readable_courses(library, request.user) for lesson in course.lessons]
    entries = entries_for(library.glossary(language), lessons, language)
    return render(request, "learn/catalog/glossary.html", {"entries": entries})
