"""How much one learner may store. Each check comes before a write, and raises QuotaError. See docs/limits.md."""

from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce, Length
from django.utils.translation import gettext as _

from academy.accounts.models import User
from academy.progress.models import Answer, Attempt, Draft, ProblemReport, ReplacedDraft, RivalDraft
from academy.site.quotas import QuotaError

MAX_CHECKS = 20_000
MAX_CHECK_BYTES = 100 * 1024 * 1024
MAX_DRAFTS_CHARACTERS = 20_000_000
MAX_ANSWERS = 100_000
MAX_OPEN_REPORTS = 200


def require_room_for_check(user: User) -> None:
    used = Attempt.objects.filter(user=user).aggregate(checks=Count("pk"), size=Sum("size", default=0))
    if used["checks"] >= MAX_CHECKS or used["size"] >= MAX_CHECK_BYTES:
        raise QuotaError(
            _("You have stored as many checks as one learner may. Your code is saved, and you can still run it.")
        )


def require_room_for_draft(user: User) -> None:
    """Drafts count together with their other versions and their history."""
    texts = _length(Draft.objects.all(), "user")
    kept = _length(RivalDraft.objects.all(), "draft__user") + _length(ReplacedDraft.objects.all(), "draft__user")
    if User.objects.filter(pk=user.pk).values_list(texts + kept, flat=True).get() >= MAX_DRAFTS_CHARACTERS:
        raise QuotaError(
            _("You have stored as much code as one learner may. This text is kept in this browser only: copy it.")
        )


def require_room_for_answer(user: User) -> None:
    if Answer.objects.filter(user=user).count() >= MAX_ANSWERS:
        raise QuotaError(_("You have stored as many answers as one learner may, so this one was not saved."))


def require_room_for_report(user: User) -> None:
    if ProblemReport.objects.filter(user=user, resolved_at=None).count() >= MAX_OPEN_REPORTS:
        raise QuotaError(_("Many of your reports are still open. You can send this one when some are resolved."))


def _length(rows: QuerySet[Any], owner: str) -> Coalesce:
    theirs = rows.filter(**{owner: OuterRef("pk")}).values(owner)
    return Coalesce(Subquery(theirs.annotate(length=Sum(Length("source"))).values("length")), 0)
