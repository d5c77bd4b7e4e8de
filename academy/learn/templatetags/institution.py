"""The site's name, logo and contact, and whether it invites people to sign up."""

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse

register = template.Library()


@register.simple_tag
def site_name() -> str:
    return str(settings.SITE_NAME)


@register.simple_tag
def logo_url() -> str:
    return reverse("logo") if settings.SITE_LOGO else static("img/logo.svg")


@register.simple_tag
def contact_url() -> str:
    contact: str = settings.SITE_CONTACT
    return f"mailto:{contact}" if contact and "://" not in contact else contact


@register.simple_tag
def sign_up_policy() -> str:
    return str(settings.SIGNUP)
