"""What the filtered reports have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from academy.accounts.roles import role_required
from academy.progress.summaries.recounting import count_some
from academy.reports.filters import CohortFilter

_RELOAD_SECONDS = "5"

_View = Callable[..., HttpResponseBase]


def filtered_report(form_class: type[CohortFilter]) -> Callable[[_View], _View]:
    """For instructors and admins. The view gets valid filters; bad ones get their message, and never figures."""

    def decorate(view: _View) -> _View:
        @role_required("instructor")
        @require_safe
        @wraps(view)
        def report(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            form = form_class(request)
            if not form.is_valid():
                return refuse(request, form)
            # Each request counts a few, so that a count which was interrupted still comes to an end.
            if left := count_some():
                return _still_counting(request, left)
            return view(request, form, **arguments)

        return report

    return decorate


def refuse(request: HttpRequest, form: object) -> HttpResponseBase:
    return render(request, "reports/bad_filters.html", {"form": form}, status=400)


def _still_counting(request: HttpRequest, left: int) -> HttpResponseBase:
    response = render(request, "reports/counting.html", {"left": left}, status=503)
    response["Refresh"] = response["Retry-After"] = _RELOAD_SECONDS
    return response
