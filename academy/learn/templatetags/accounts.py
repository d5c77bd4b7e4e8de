"""What the account menu, the guest banner and the sign-in pages need."""

from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from academy.accounts import admission
from academy.accounts.guests import hidden_guest, waiting_guest
from academy.accounts.submissions import person_key
from academy.learn.account.domains import AddressForm

register = template.Library()


@register.simple_tag(takes_context=True)
def come_back(context: Context) -> str:
    """The query that returns a visitor to this page. The account pages pass on the one that they were given."""
    request: HttpRequest | None = context.get("request")
    if request is None:
        return ""
    # The answer to a POST may have no address that a link could open.
    target = request.GET.get("next") if "/accounts/" in request.path or request.method == "POST" else request.path
    return "?" + urlencode({"next": target}, safe="/") if target else ""


@register.simple_tag(takes_context=True)
def learner_field(context: Context) -> str:
    """Says whom a form was shown to. `{% form_guard %}` includes it."""
    return format_html('<input type="hidden" name="learner" value="{}">', person_key(getattr(context, "request", None)))


@register.simple_tag
def forgot_password_link() -> str:
    return format_html('<a href="{}">{}</a>', reverse("account_reset_password"), _("Forgot your password?"))


register.simple_tag(admission.domains_in_words, name="sign_up_domains")
register.filter("proved_address", admission.proved_address)


@register.simple_tag
def address_form() -> AddressForm | None:
    return AddressForm() if admission.proves_by_mail() else None


@register.filter
def has_hidden_guest(request: HttpRequest) -> bool:
    return hidden_guest(request) is not None


@register.filter
def has_waiting_guest(request: HttpRequest) -> bool:
    return waiting_guest(request) is not None


@register.simple_tag
def guest_idle_days() -> int:
    return settings.GUEST_IDLE_DAYS


@register.filter
def hidden_guest_key(request: HttpRequest) -> str:
    guest = hidden_guest(request)
    return guest.storage_key if guest else ""
