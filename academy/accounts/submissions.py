"""The rule for every POST: it acts only for the person that its page was shown to, and a repeat does the work once.

A form holds `{% form_guard %}`, and its view is marked `@stores_nothing`, `@idempotent` or `@once`. See docs/forms.md.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from academy.accounts.models import Receipt

_AnyView = Callable[..., HttpResponseBase]
_View = TypeVar("_View", bound=_AnyView)

_RECEIPT_LIFE = timedelta(days=1)


def person_key(request: HttpRequest | None) -> str:
    """What names the visitor in their forms and their browser's storage. Empty for a reader who has saved nothing."""
    return getattr(getattr(request, "user", None), "storage_key", "")


def is_stale(request: HttpRequest) -> bool:
    """Whether the form was shown to someone other than this visitor. The editor calls the field `owner`."""
    return any(request.POST.get(field, "") not in ("", person_key(request)) for field in ("learner", "owner"))


def refuse_stale(request: HttpRequest, *_args: Any, **_kwargs: Any) -> NoReturn:
    raise PermissionDenied(_("You were signed out after this page was opened. Reload it, and sign in to go on."))


@dataclass(frozen=True)
class PostRule:
    """How a view keeps the rule. tests/access reads it from each route."""

    on_repeat: str
    # Answers in the view's place, with the view's arguments. None lets a stale tab through.
    if_stale: _AnyView | None = refuse_stale
    stores: bool = True


def rule_of(view: _AnyView) -> PostRule | None:
    return getattr(view, "post_rule", None)


def stores_nothing(view: _View) -> _View:
    """Mark a view whose POST changes nothing, so that any tab may send it any number of times."""
    return _marked(view, PostRule("It stores nothing.", if_stale=None, stores=False))


def idempotent(how: str, *, if_stale: _AnyView | None = refuse_stale) -> Callable[[_View], _View]:
    """Mark a view whose action recognises a repeat by itself, and answers it truly. `how` says by what."""
    return lambda view: _marked(view, PostRule(how, if_stale))


def once(view: _View) -> _View:
    """Run a view once for each form that a signed-in person sends. A repeat gets the same redirect and messages.

    The view shares one transaction with its receipt, so it must be quick. A reply that is no redirect, such as a form
    with errors, leaves no receipt. Put this below the decorator that checks the role.
    """

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not (request.POST.get("submission") and person_key(request)):
            return view(request, *args, **kwargs)
        Receipt.objects.filter(created_at__lt=timezone.now() - _RECEIPT_LIFE).delete()
        with transaction.atomic():
            # A double click waits here, on the unique key, until the first request has committed.
            receipt, is_first = Receipt.objects.get_or_create(key=_receipt_key(request))
            if not is_first:
                return _replay(request, receipt)
            response = view(request, *args, **kwargs)
            if isinstance(response, HttpResponseRedirect):
                receipt.location, receipt.messages = response.url, _pending_messages(request)
                receipt.save()
            else:
                receipt.delete()
            return response

    return _marked(cast(_View, guarded), PostRule("A receipt gives it the first reply."))


def same_learner(view: _View) -> _View:
    """Refuse a stale tab's form, for a view that is called without `StaleTabMiddleware`."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return (refuse_stale if is_stale(request) else view)(request, *args, **kwargs)

    return cast(_View, guarded)


class StaleTabMiddleware(MiddlewareMixin):
    """Keep a tab that was left open from acting for the next person, on every route, the libraries' included."""

    def process_view(
        self, request: HttpRequest, view: _AnyView, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> HttpResponseBase | None:
        if_stale = rule.if_stale if (rule := rule_of(view)) else refuse_stale
        if request.method == "POST" and if_stale and is_stale(request):
            return if_stale(request, *args, **kwargs)
        return None


def _marked(view: _View, rule: PostRule) -> _View:
    view.post_rule = rule  # type: ignore[attr-defined]
    return view


def _receipt_key(request: HttpRequest) -> str:
    # With the fields in it, a form that is changed and sent again is a new request.
    fields = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    files = [(name, file.name, file.size) for name, files in request.FILES.lists() for file in files]
    sent = ascii((person_key(request), request.get_full_path(), fields, files))
    return salted_hmac(__name__, sent, algorithm="sha256").hexdigest()


def _pending_messages(request: HttpRequest) -> list[list[Any]]:
    storage: Any = messages.get_messages(request)
    pending = []
    for message in storage:
        # Django translates a lazy message as it stores it, but not one that has been read.
        message.message = str(message.message)
        pending.append([message.level, message.message])
    # Reading them would otherwise count as showing them.
    storage.used = False
    return pending


def _replay(request: HttpRequest, receipt: Receipt) -> HttpResponseRedirect:
    # The first reply's messages may have reached the browser after all.
    pending = _pending_messages(request)
    for level, text in receipt.messages:
        if [level, text] not in pending:
            messages.add_message(request, level, text)
    return HttpResponseRedirect(receipt.location)
