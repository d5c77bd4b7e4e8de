"""A learner's settings and data: editing, exporting, merging a guest's into an account, and deleting."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse
from django.middleware.csrf import rotate_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from academy.accounts import guests
from academy.accounts.deletion import delete_users
from academy.accounts.grants import is_last_admin
from academy.accounts.guests import waiting_guest
from academy.accounts.mail import opt_out_path
from academy.accounts.models import MergedGuest, User
from academy.accounts.roles import account_required, current_user, has_account
from academy.accounts.submissions import idempotent, person_key, refuse_stale
from academy.learn.account.actions import merge_guest, unowned_keys
from academy.learn.account.export import export_everything
from academy.learn.account.forms import DeleteAccountForm, SettingsForm
from academy.progress.standing import completed_lesson_ids, standing_of
from academy.site import ratelimit

_MAX_KEYS = 100


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It sets values, through an EditForm.")
def edit_settings(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = SettingsForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        messages.success(request, _("Your settings have been saved."))
        return redirect("account_settings")
    context = {
        "form": form,
        "enrolments": user.enrolments.select_related("cohort").order_by("cohort__name"),
        "has_mail": bool(settings.EMAIL_HOST),
        "mail_choice_url": opt_out_path(user),
        "has_providers": bool(settings.SOCIALACCOUNT_PROVIDERS),
    }
    return render(request, "learn/account/settings.html", context)


@never_cache
@login_required
@require_safe
def export_data(request: HttpRequest) -> HttpResponseBase:
    user = current_user(request)
    if not ratelimit.allow(f"export:{user.pk}", limit=10, per_seconds=300):
        return render(request, "429.html", status=429)
    return StreamingHttpResponse(
        export_everything(user, now=timezone.now()),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="mcp-academy-data.json"'},
    )


def _deleted_already(request: HttpRequest) -> HttpResponse:
    """Answer a form that deletes the person whom it names, when they are no longer the visitor."""
    if has_account(request.user) or not unowned_keys([request.POST.get("learner", "")]):
        refuse_stale(request)
    if not request.user.is_authenticated:
        # The first reply, which did this, may have been lost.
        rotate_token(request)
    if not messages.get_messages(request):
        messages.success(request, _("The progress that you asked to delete has been deleted."))
    return redirect(_next_url(request))


@never_cache
@account_required
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("Whoever is deleted already is told so.", if_stale=_deleted_already)
def delete_account(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = DeleteAccountForm(user, request.POST if request.method == "POST" else None)
    last_admin = is_last_admin(user)
    if last_admin or not form.is_valid():
        return render(request, "learn/account/delete.html", {"form": form, "last_admin": last_admin})
    guests.forget(request, user)
    messages.success(request, _("Your account and all your work have been deleted."))
    return redirect("catalog")


@never_cache
@account_required
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("The form names its guest, and the reply says what has become of them.")
def merge(request: HttpRequest) -> HttpResponse:
    account, guest, choice = current_user(request), waiting_guest(request), request.POST.get("choice")
    key = request.POST.get("guest", guest.storage_key if guest else "")
    if guest and (key != guest.storage_key or choice not in ("merge", "discard")):
        template = "merge_discard" if request.GET.get("choice") == "discard" else "merge"
        context = {"guest": guest, "work": _work_of(guest), "next": _next_url(request)}
        return render(request, f"learn/account/{template}.html", context)
    if guest and choice == "merge":
        merge_guest(guest, account)
    elif guest:
        delete_users(User.objects.filter(pk=guest.pk, is_guest=True))
    if key:
        _say_what_became_of(request, key, account)
    return redirect(_next_url(request))


def _say_what_became_of(request: HttpRequest, guest_key: str, account: User) -> None:
    if unowned_keys([guest_key]):
        messages.success(request, _("The guest’s progress has been deleted."))
    elif guest_key.isalnum() and account.merged_guests.filter(storage_key=guest_key).exists():
        messages.success(request, _("The guest’s progress is now part of your account."))
    else:
        messages.info(request, _("That guest’s progress is no longer in this browser. Nothing was changed."))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("Whoever is deleted already is told so.", if_stale=_deleted_already)
def start_fresh(request: HttpRequest) -> HttpResponse:
    guest = request.user
    if not (guest.is_authenticated and guest.is_guest):
        return redirect(_next_url(request))
    if request.method != "POST":
        return render(request, "learn/account/start_fresh.html", {"work": _work_of(guest), "next": _next_url(request)})
    guests.forget(request, guest)
    messages.success(request, _("The guest’s progress has been deleted. You are starting fresh."))
    return redirect(_next_url(request))


@never_cache
@require_safe
def storage_keys(request: HttpRequest) -> HttpResponse:
    """Tell a browser what to do with the unsent text that it holds under each `key`.

    Text under a `merged` key is the `owner`'s, and text under a key that is `gone` belongs to nobody.
    """
    keys = [key for key in request.GET.getlist("key")[:_MAX_KEYS] if key.isalnum()]
    merged = MergedGuest.objects.filter(account__storage_key=person_key(request), storage_key__in=keys)
    return JsonResponse(
        {"owner": person_key(request), "merged": [guest.storage_key for guest in merged], "gone": unowned_keys(keys)}
    )


def _work_of(guest: User) -> dict[str, int]:
    return {
        "xp": standing_of(guest, timezone.now()).xp,
        "lessons": len(completed_lesson_ids(guest)),
        "drafts": guest.drafts.count(),
    }


def _next_url(request: HttpRequest) -> str:
    url = request.POST.get("next") or request.GET.get("next", "")
    # redirect() would take anything without a slash for the name of a route.
    is_safe = "/" in url and url_has_allowed_host_and_scheme(url, {request.get_host()}, request.is_secure())
    return url if is_safe else reverse("catalog")
