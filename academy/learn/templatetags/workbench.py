from typing import Any

from django import template
from django.template import Context

from academy.content.records import Lesson
from academy.learn.workbench.context import workbench_context

register = template.Library()


@register.inclusion_tag("learn/workbench/_workbench.html", takes_context=True)
def workbench(context: Context, lesson: Lesson) -> dict[str, Any]:
    return workbench_context(context["request"], lesson) | {"request": context["request"]}
