from datetime import date, time
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from academy.accounts.models.cohorts import Cohort
from academy.content.library import current_library

# A date field turns a year typed as "27" into 0027.
FIRST_DUE_DATE, LAST_DUE_DATE = date(2000, 1, 1), date(2099, 12, 31)
END_OF_DAY = time(23, 59)


class Due(models.Model):
    """A date and a time on the cohort's clock. Without the date, nothing is due."""

    due_on = models.DateField(
        null=True, blank=True, validators=[MinValueValidator(FIRST_DUE_DATE), MaxValueValidator(LAST_DUE_DATE)]
    )
    due_time = models.TimeField(default=END_OF_DAY)

    class Meta:
        abstract = True


class Assignment(Due):
    """A course, or some of its lessons, that a cohort is marked on."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="assignments")
    course_id = models.CharField(max_length=100)
    title = models.CharField(max_length=120, blank=True)
    whole_course = models.BooleanField(default=True, help_text="It follows the course's lessons until it is due.")
    # Stored, so that the marks outlive a change to the course, or its removal.
    lesson_ids = models.JSONField(default=list, editable=False)
    # When each lesson that it did not have at first was added, in ISO 8601.
    added_later = models.JSONField(default=dict, editable=False)
    # False for an assignment of release 1.0.0, until it has been compared with its course.
    lessons_known = models.BooleanField(default=True, editable=False)
    late_credit = models.PositiveSmallIntegerField(
        default=100, validators=[MaxValueValidator(100)], help_text="The percentage that a late lesson earns."
    )
    hide_solutions = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = [models.F("due_on").asc(nulls_last=True), "due_time", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["cohort", "course_id"], condition=models.Q(whole_course=True), name="course_assigned_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.title or self.course_id} · {self.cohort}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.lesson_ids = self.lessons
        super().save(*args, **kwargs)

    @property
    def lessons(self) -> list[str]:
        """The ids of its lessons. Until they are first stored, they are those of its course."""
        if self.lesson_ids:
            return list(self.lesson_ids)
        course = current_library().course(self.course_id)
        return [lesson.id for lesson in course.lessons] if course else []


class Adjustment(Due):
    """What an instructor has decided for one learner: a later deadline, a mark of their own, or a comment."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="adjustments")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="adjustments")
    percent = models.PositiveSmallIntegerField(null=True, blank=True, validators=[MaxValueValidator(100)])
    comment = models.TextField(blank=True)
    changed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "user"], name="adjusted_once")]

    def __str__(self) -> str:
        return f"{self.user} · {self.assignment}"
