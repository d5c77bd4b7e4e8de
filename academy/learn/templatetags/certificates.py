from typing import Any

from django import template
from django.template import Context
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from academy.content.records import Course
from academy.content.text import Text
from academy.progress.models import Certificate

register = template.Library()


@register.inclusion_tag("learn/certificates/_link.html", takes_context=True)
def certificate_link(context: Context, course: Course) -> dict[str, Any]:
    """A button that leads to the visitor's certificate of this course, if they have one."""
    user = context["request"].user
    return {"certificate": user.certificates.filter(course_id=course.id).first() if user.is_authenticated else None}


@register.filter
def certificate_title(certificate: Certificate) -> str:
    return _("The whole path") if certificate.is_path else stored_title(certificate.title)


@register.filter
def stored_title(words: dict[str, str]) -> str:
    return Text(**words).to(get_language())
