"""A learner's settings, and taking or deleting their data."""

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from academy.accounts.grants import is_last_admin
from academy.accounts.guests import forget
from academy.accounts.roles import account_required, current_user
from academy.learn.account.actions import export_everything
from academy.learn.account.entrance import page_with_form
from academy.learn.account.forms import DeleteAccountForm, SettingsForm
from academy.site import ratelimit


@never_cache
@login_required
@page_with_form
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
        "has_providers": bool(settings.SOCIALACCOUNT_PROVIDERS),
    }
    return render(request, "learn/account/settings.html", context)


@account_required
def change_email(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_HOST:
        messages.info(request, _("This site sends no mail, so only an admin can change your email."))
        return redirect("account_settings")
    response: HttpResponse = allauth_views.email(request)
    return response


@never_cache
@login_required
@require_safe
def export_data(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if not ratelimit.allow(f"export:{user.pk}", limit=10, per_seconds=300):
        return render(request, "429.html", status=429)
    return JsonResponse(
        export_everything(user, now=timezone.now()),
        json_dumps_params={"indent": 2},
        headers={"Content-Disposition": 'attachment; filename="mcp-academy-data.json"'},
    )


@never_cache
@account_required
@page_with_form
def delete_account(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = DeleteAccountForm(user, request.POST if request.method == "POST" else None)
    last_admin = is_last_admin(user)
    if last_admin or not form.is_valid():
        return render(request, "learn/account/delete.html", {"form": form, "last_admin": last_admin})
    forget(request, user)
    messages.success(request, _("Your account and all your work have been deleted."))
    return redirect("catalog")
