from pathlib import Path
from typing import Any

from django import template

from academy.accounts.models import User
from academy.content.languages import language_name
from academy.content.library import current_library
from academy.progress.problems import open_reports
from academy.studio.access import Obstacle, editor_url, obstacle_to_writing
from academy.studio.drafts import marks_of
from academy.studio.store import Signature, Version
from academy.studio.workspace import Subject

register = template.Library()
register.filter("editor_url", editor_url)
register.filter("language_in_words", language_name)
register.filter("marks_of", marks_of)


@register.simple_tag(takes_context=True)
def writing_obstacle(context: template.Context) -> Obstacle | None:
    return obstacle_to_writing(current_library(), _root_shown(context))


@register.inclusion_tag("studio/_read_only.html", takes_context=True)
def read_only_notice(context: template.Context) -> dict[str, Any]:
    elsewhere = not obstacle_to_writing(current_library())
    return {"obstacle": writing_obstacle(context), "folder": _root_shown(context), "writes_elsewhere": elsewhere}


def _root_shown(context: template.Context) -> Path:
    subject = context.get("subject")
    return subject.root() if isinstance(subject, Subject) else current_library().root_for_new_courses


@register.simple_tag
def open_report_count() -> int:
    return open_reports().count()


@register.filter
def author_of(signature: Signature) -> str:
    """Empty once the account has been deleted."""
    author = User.objects.filter(pk=signature.author_id).first() if signature.author_id else None
    return author.name if author else ""


@register.filter
def coauthors_of(version: Version) -> list[str]:
    return [user.name for user in User.objects.filter(pk__in=version.coauthor_ids).order_by("pk")]
