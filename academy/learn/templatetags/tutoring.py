from typing import Any

from django import template
from django.template.context import RequestContext

from academy.content.records import Lesson
from academy.learn.tutoring.panel import panel_context
from academy.tutor.markup import to_html

register = template.Library()
register.filter("reply_html", to_html)


@register.inclusion_tag("learn/tutoring/_panel.html", takes_context=True)
def tutor_panel(context: RequestContext, lesson: Lesson) -> dict[str, Any]:
    """The lesson's hints, and the conversation with the tutor."""
    return panel_context(context.request, lesson)
