"""Sign-up that is limited to some domains: the address is proved by mail before there is an account."""

from urllib.parse import urlencode

from allauth.account.adapter import get_adapter
from allauth.account.utils import get_next_redirect_url
from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from academy.accounts import admission
from academy.accounts.client_address import client_address
from academy.accounts.mail import MAIL_NOT_SENT, mail_failed
from academy.accounts.submissions import idempotent
from academy.site import ratelimit
from academy.site.origin import origin_of


class AddressForm(forms.Form):
    email = forms.EmailField(
        label=gettext_lazy("Email"), max_length=254, widget=forms.EmailInput({"autocomplete": "email"})
    )

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if not admission.is_in_domains(email):
            raise forms.ValidationError(
                _("Use your address at %(domains)s.") % {"domains": admission.domains_in_words()}
            )
        return email


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("A second press sends no second mail, and a later one sends a link that works beside the first.")
def request_sign_up(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" or not admission.proves_by_mail():
        return redirect("account_signup")
    form = AddressForm(request.POST)
    if not form.is_valid():
        return render(request, "account/signup_closed.html", {"address": form})
    email = form.cleaned_data["email"]
    if not (
        ratelimit.allow(f"sign-up-mail:{client_address(request)}", limit=240, per_seconds=60)
        and ratelimit.allow(f"sign-up-mail:{email}", limit=10, per_seconds=3600)
    ):
        return render(request, "429.html", status=429)
    query = {"proof": admission.proof_for(email), "next": get_next_redirect_url(request) or reverse("catalog")}
    get_adapter(request).send_sign_up_link(email, f"{origin_of(request)}{reverse('account_signup')}?{urlencode(query)}")
    if mail_failed(request):
        form.add_error("email", MAIL_NOT_SENT)
        return render(request, "account/signup_closed.html", {"address": form}, status=503)
    return render(request, "account/signup_closed.html", {"address": form, "sent_to": email})
