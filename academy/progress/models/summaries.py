"""Summaries of people's work. They hold nothing of their own: `academy recount` makes them again."""

from django.conf import settings
from django.db import models

from academy.progress.models.work import ID_LENGTH


class LearnerSet(models.Model):
    """Everyone of whom one fact is true, such as "passed this lesson with their second Check"."""

    # A digest of the next four columns, since `detail` can be too long for an index.
    key = models.CharField(max_length=32, primary_key=True)
    kind = models.CharField(max_length=16)
    lesson_id = models.CharField(max_length=ID_LENGTH, blank=True)
    subject = models.CharField(max_length=ID_LENGTH, blank=True)
    detail = models.TextField(blank=True)
    members = models.BinaryField(help_text="User ids, as a Roaring bitmap in its portable format.")

    class Meta:
        indexes = [models.Index(fields=["kind", "lesson_id", "subject"], name="set_fact")]

    def __str__(self) -> str:
        return f"{self.kind} {self.lesson_id} {self.subject}"


class LatestWork(models.Model):
    """What a set cannot say of a learner in a lesson, because it changes with the clock."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    worked_at = models.DateTimeField(help_text="The latest Check, answer or completion.")
    # Both are null once the lesson is complete, and until there are enough failures to be stuck.
    failing_since = models.DateTimeField(null=True, help_text="The earliest of the last few failed Checks.")
    latest_failure_id = models.BigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "lesson_id"], name="one_latest_work")]
        indexes = [
            models.Index(fields=["lesson_id", "worked_at", "user"], name="work_time"),
            models.Index(fields=["lesson_id", "failing_since", "user", "latest_failure_id"], name="work_failing"),
        ]

    def __str__(self) -> str:
        return f"Latest work on {self.lesson_id}"


class LatestStreak(models.Model):
    """A learner's streak as it stood on their last active day."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    length = models.PositiveIntegerField()
    time_zone = models.CharField(max_length=64, help_text="That of the last active day.")
    lasts_until = models.DateField(db_index=True, help_text="The last day on which it stands with no more work.")

    def __str__(self) -> str:
        return f"Streak of {self.length}"


class Uncounted(models.Model):
    """A learner whose past work has yet to be entered in the summaries."""

    # Not a foreign key, which could not be written without waiting for that learner's lock.
    user_id = models.BigIntegerField(primary_key=True)

    def __str__(self) -> str:
        return f"Uncounted user {self.pk}"
