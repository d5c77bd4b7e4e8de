"""What the filtered reports have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from academy.accounts.roles import role_required
from academy.reports.filters import CohortFilter

_View = Callable[..., HttpResponseBase]


def filtered_report(form_class: type[CohortFilter]) -> Callable[[_View], _View]:
    """For instructors and admins. The view gets valid filters; bad ones get their message, and never figures."""

    def decorate(view: _View) -> _View:
        @role_required("instructor")
        @require_safe
        @wraps(view)
        def report(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            form = form_class(request)
            return view(request, form, **arguments) if form.is_valid() else refuse(request, form)

        return report

    return decorate


def refuse(request: HttpRequest, form: object) -> HttpResponseBase:
    return render(request, "reports/bad_filters.html", {"form": form}, status=400)
