"""The hidden fields of a form that posts. These tags are built in, so a template need not load them."""

import json
import secrets

from django import template
from django.template import Context
from django.utils.html import format_html_join

from academy.accounts.submissions import person_key
from academy.site.forms import EditForm

register = template.Library()


@register.simple_tag(takes_context=True)
def form_guard(context: Context, form: object = None) -> str:
    """The CSRF token, whom the form was shown to, an id for `@once`, and for an `EditForm` the values shown."""
    fields = {
        "csrfmiddlewaretoken": context.get("csrf_token", ""),
        "learner": person_key(getattr(context, "request", None)),
    }
    if fields["learner"]:
        fields["submission"] = secrets.token_hex(8)
    if isinstance(form, EditForm):
        fields["shown"] = json.dumps(form.stored_values())
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())
