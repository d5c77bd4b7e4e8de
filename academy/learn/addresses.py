"""The readable addresses of courses and lessons. They are made of permanent ids, so a rename breaks no link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import add_never_cache_headers

from academy.content.records import Course, Lesson


def course_url(course: Course) -> str:
    return reverse("course", args=[course.id])


def lesson_url(lesson: Lesson) -> str:
    return reverse("lesson", args=[lesson.course_id, lesson.id])


def moved_to(request: HttpRequest, url: str, *, permanent: bool = True) -> HttpResponse:
    query = request.GET.urlencode()
    response = redirect(f"{url}?{query}" if query else url, permanent=permanent)
    # A browser that remembered this would loop if the lesson ever moved back.
    add_never_cache_headers(response)
    return response
