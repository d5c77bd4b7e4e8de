from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render


def choose_language(request: HttpRequest) -> HttpResponse:
    return redirect("catalog")


def catalog(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")
