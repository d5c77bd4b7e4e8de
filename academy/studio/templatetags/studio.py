from typing import Any

from django import template
from django.conf import settings

from academy.accounts.models import User
from academy.content.languages import language_name
from academy.content.library import current_library
from academy.progress.problems import open_reports
from academy.studio.access import Obstacle, editor_url, obstacle_to_writing
from academy.studio.drafts import marks_of
from academy.studio.store import Signature, Version

register = template.Library()
register.filter("editor_url", editor_url)
register.filter("language_in_words", language_name)
register.filter("marks_of", marks_of)


@register.simple_tag
def writing_obstacle() -> Obstacle | None:
    return obstacle_to_writing(current_library())


@register.inclusion_tag("studio/_read_only.html")
def read_only_notice() -> dict[str, Any]:
    return {"obstacle": writing_obstacle(), "folder": settings.LESSONS_DIR}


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
