from typing import Any

from django import template
from django.template import Context
from django.utils import timezone

from academy.accounts.roles import has_account
from academy.content.library import current_library
from academy.learn.cohorts.assignments import assigned_courses

register = template.Library()


@register.inclusion_tag("learn/cohorts/_assignments.html", takes_context=True)
def assignments(context: Context) -> dict[str, Any]:
    user = context["request"].user
    return {"assigned": assigned_courses(user, current_library(), now=timezone.now()) if has_account(user) else []}
