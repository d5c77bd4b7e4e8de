"""Who is staff, and the guards for their pages. An admin may do all that the other roles may."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, TypeVar, cast

from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django_htmx.http import HttpResponseClientRedirect

from academy.accounts.models import Cohort, User
from academy.accounts.models.users import HAS_ROLE
from academy.site.http import HtmxRequest

Role = Literal["admin", "author", "instructor"]
ROLES: tuple[Role, ...] = ("admin", "author", "instructor")
Visitor = User | AnonymousUser

_View = TypeVar("_View", bound=Callable[..., HttpResponseBase])


def has_account(user: Visitor) -> bool:
    """Whether the visitor is signed in. Django counts a guest as authenticated too."""
    return user.is_authenticated and not user.is_guest


def is_admin(user: Visitor) -> bool:
    return user.is_authenticated and user.is_superuser


def is_author(user: Visitor) -> bool:
    return user.is_authenticated and (user.is_author or user.is_superuser)


def is_instructor(user: Visitor) -> bool:
    return user.is_authenticated and (user.is_instructor or user.is_superuser)


_TESTS: dict[Role, Callable[[Visitor], bool]] = {"admin": is_admin, "author": is_author, "instructor": is_instructor}


def role_required(*roles: Role) -> Callable[[_View], _View]:
    """Let in anyone with one of the roles. Visitors and guests are sent to sign in, and other accounts get 403."""
    tests = [_TESTS[role] for role in roles]
    return lambda view: _guard(view, lambda user: any(test(user) for test in tests))


def account_required(view: _View) -> _View:
    """Like Django's `login_required`, but a guest has to sign in too."""
    return _guard(view, has_account)


def current_user(request: HttpRequest) -> User:
    """The user of a guarded view."""
    if not request.user.is_authenticated:
        raise PermissionDenied
    return request.user


def learners() -> QuerySet[User]:
    """Everyone but staff, guests included."""
    return User.objects.filter(is_superuser=False, is_staff=False, is_author=False, is_instructor=False)


def staff() -> QuerySet[User]:
    return User.objects.filter(HAS_ROLE)


def cohorts_visible_to(user: Visitor) -> QuerySet[Cohort]:
    if is_admin(user):
        return Cohort.objects.all()
    if user.is_authenticated and user.is_instructor:
        return Cohort.objects.filter(instructors=user)
    return Cohort.objects.none()


def learners_visible_to(user: Visitor) -> QuerySet[User]:
    if is_admin(user):
        return learners()
    return learners().filter(pk__in=cohorts_visible_to(user).values("enrolments__user"))


def _guard(view: _View, allowed: Callable[[Visitor], bool]) -> _View:
    @wraps(view)
    def guarded(request: HtmxRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not has_account(request.user):
            return send_to_sign_in(request)
        if not allowed(request.user):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return cast(_View, guarded)


def send_to_sign_in(request: HtmxRequest) -> HttpResponseBase:
    if request.htmx:
        # htmx would follow a plain redirect and swap the whole sign-in page into a fragment.
        page = request.htmx.current_url or "/"
        return HttpResponseClientRedirect(redirect_to_login(page).url, status=401)
    return redirect_to_login(request.get_full_path())
