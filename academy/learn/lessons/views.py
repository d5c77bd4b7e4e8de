from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from academy.learn.lookup import lesson_or_404


def lesson_link(request: HttpRequest, lesson_id: str) -> HttpResponse:
    return render(request, "base.html", {"lesson": lesson_or_404(request, lesson_id)})
