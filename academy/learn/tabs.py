"""A tab may stay open while its learner signs out, and someone else signs in."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _

_Arguments = ParamSpec("_Arguments")
_Response = TypeVar("_Response")
_View = Callable[Concatenate[HttpRequest, _Arguments], _Response]


def same_learner(view: _View[_Arguments, _Response]) -> _View[_Arguments, _Response]:
    """Refuse a form whose `{% learner_field %}` names someone else. It would act for a new guest or the next person."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Response:
        if request.POST.get("learner", "") not in ("", getattr(request.user, "storage_key", "")):
            raise PermissionDenied(
                _("You were signed out after this page was opened. Reload it, and sign in to go on.")
            )
        return view(request, *args, **kwargs)

    return guarded
