"""Raw records. They are read-only here, because the actions that write them keep several tables in step."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from academy.accounts.roles import current_user
from academy.progress import models
from academy.progress.problems import resolve_report


class _ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a user asks for this permission on each of their records, so only these pages withhold it.
        return not (request.resolver_match and (request.resolver_match.url_name or "").startswith("progress_"))


class _RecordAdmin(_ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_select_related = ["user"]
    search_fields = ["user__email", "user__display_name__folded", "lesson_id__exact"]
    show_full_result_count = False


class _DetailInline(_ReadOnly, admin.StackedInline):  # type: ignore[type-arg]
    model = models.AttemptDetail


class _RivalInline(_ReadOnly, admin.StackedInline):  # type: ignore[type-arg]
    model = models.RivalDraft


@admin.register(models.Attempt)
class AttemptAdmin(_RecordAdmin):
    list_display = ["id", "user", "lesson_id", "created_at", "passed", "counts", "ordinal", "cost_life", "signature"]
    list_filter = ["passed", "counts", "practice"]
    inlines = [_DetailInline]


@admin.register(models.Answer)
class AnswerAdmin(_RecordAdmin):
    list_display = ["id", "user", "lesson_id", "question_id", "created_at", "chosen", "correct", "first"]
    list_filter = ["correct", "first", "in_review"]


@admin.register(models.Draft)
class DraftAdmin(_RecordAdmin):
    list_display = ["id", "user", "lesson_id", "version", "updated_at"]
    inlines = [_RivalInline]


@admin.register(models.Completion, models.SolutionReveal)
class LessonEventAdmin(_RecordAdmin):
    list_display = ["id", "user", "lesson_id", "created_at"]


@admin.register(models.HintUse)
class HintUseAdmin(_RecordAdmin):
    list_display = ["id", "user", "lesson_id", "number", "created_at"]


@admin.register(models.XpAward)
class XpAwardAdmin(_RecordAdmin):
    list_display = ["id", "user", "lesson_id", "reason", "item", "amount", "day"]
    list_filter = ["reason"]


@admin.register(models.ReviewCard)
class ReviewCardAdmin(_RecordAdmin):
    list_display = ["id", "user", "lesson_id", "question_id", "due_at", "missed"]


@admin.register(models.ActivityDay)
class ActivityDayAdmin(_RecordAdmin):
    list_display = ["id", "user", "day", "time_zone", "goal_met"]
    search_fields = ["user__email", "user__display_name__folded"]


@admin.register(models.LifeMeter)
class LifeMeterAdmin(_RecordAdmin):
    list_display = ["user", "full_at"]
    search_fields = ["user__email", "user__display_name__folded"]


@admin.register(models.ProblemReport)
class ProblemReportAdmin(_RecordAdmin):
    list_display = ["id", "user", "lesson_id", "language", "created_at", "resolved_at", "message"]
    list_filter = [("resolved_at", admin.EmptyFieldListFilter)]
    actions = ["resolve"]

    @admin.action(description=_("Mark the selected reports as resolved"))
    def resolve(self, request: HttpRequest, reports: QuerySet[models.ProblemReport]) -> None:
        for report in reports:
            resolve_report(report, by=current_user(request), now=timezone.now())
