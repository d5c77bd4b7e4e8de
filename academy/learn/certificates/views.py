from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from academy.accounts import codes
from academy.accounts.models import User
from academy.accounts.roles import has_account
from academy.accounts.submissions import idempotent
from academy.content.library import current_library
from academy.learn.certificates.forms import PublishForm
from academy.progress import certificates
from academy.progress.models import Certificate
from academy.site.origin import origin_of


@never_cache
@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    held = []
    if isinstance(user := request.user, User):
        with suppress(DatabaseError):  # Reading goes on while the disk is full.
            certificates.catch_up(user, current_library())
        held = list(user.certificates.order_by("-earned_at", "-pk"))
    return render(request, "learn/certificates/list.html", {"certificates": held})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It sets whether the certificate is public, and under what name.")
def own(request: HttpRequest, certificate_id: int) -> HttpResponse:
    if not isinstance(user := request.user, User):
        raise Http404
    certificate = get_object_or_404(user.certificates, pk=certificate_id)
    if request.POST.get("choice") == "withdraw":
        certificates.withdraw(certificate)
        messages.success(request, _("The public page is withdrawn. The certificate is still yours."))
        return redirect("my_certificate", certificate.pk)
    # A guest could lose the cookie that is their only way to withdraw the page.
    data = request.POST if request.method == "POST" and has_account(user) else None
    form = PublishForm(data, initial={"name": certificate.name or user.display_name})
    if form.is_valid():
        certificates.publish(certificate, form.cleaned_data["name"], now=timezone.now())
        messages.success(request, _("Your certificate is published. Anyone with its address can verify it."))
        return redirect("my_certificate", certificate.pk)
    context = _shown(request, certificate) | {"form": form, "name": certificate.name or user.name}
    return render(request, "learn/certificates/own.html", context)


@login_not_required
@never_cache
@require_safe
def verify(request: HttpRequest, code: str) -> HttpResponse:
    published = Certificate.objects.filter(published_at__isnull=False, user__is_active=True)
    certificate = published.filter(code=codes.normalised(code)).select_related("user").first()
    if certificate is None:
        return render(request, "learn/certificates/unknown.html", status=404)
    context = _shown(request, certificate) | {"name": certificate.name, "hide_parts": certificate.is_private}
    return render(request, "learn/certificates/public.html", context)


def _shown(request: HttpRequest, certificate: Certificate) -> dict[str, Any]:
    code = certificate.code if certificate.published_at else None
    address = code and origin_of(request) + reverse("certificate", args=[codes.grouped(code)])
    return {"certificate": certificate, "address": address}
