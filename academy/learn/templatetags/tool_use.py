from typing import Any

from django import template
from django.template.context import RequestContext
from django.utils.http import urlencode

from academy.content.records import Lesson
from academy.learn.tool_use.subjects import subject_of
from academy.tutor.endpoint import current_endpoint

register = template.Library()


@register.inclusion_tag("learn/tool_use/_opener.html", takes_context=True)
def tool_use_panel(context: RequestContext, lesson: Lesson | None = None) -> dict[str, Any]:
    """Be the model, and Watch a model: for the lesson's exercise or, with no lesson, for the playground."""
    return {
        "offered": lesson is None or subject_of(lesson) is not None,
        "query": urlencode({"exercise": lesson.id}) if lesson else context.request.GET.urlencode(),
        "has_model": current_endpoint() is not None,
    }
