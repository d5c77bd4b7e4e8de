"""Conversations with the tutor, and how much of the model has been used."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Notice(models.TextChoices):
    """Why the model did not answer. The label is the one line that the learner reads."""

    TIMEOUT = "timeout", _("The model took too long to answer.")
    UNREACHABLE = "unreachable", _("The model could not be reached.")
    UNAUTHORISED = "unauthorised", _("The model's provider did not accept this site's key.")
    THROTTLED = "throttled", _("The model's provider has asked us to wait a while.")
    NO_CREDIT = "no_credit", _("This site's account with the model's provider has run out of credit.")
    REJECTED = "rejected", _("The model's provider turned the request down.")
    FAILED = "failed", _("The model's provider had an error.")
    EMPTY = "empty", _("The model sent an empty reply.")
    THINKING = "thinking", _("The model ran out of room to think before it began its reply.")
    FILTERED = "filtered", _("The model's provider blocked this with its content filter.")
    CUT = "cut", _("The model's reply was cut off.")
    MALFORMED = "malformed", _("The model's reply could not be read.")
    BUSY = "busy", _("The model is busy with other questions right now.")
    GUEST_LIMIT = "guest_limit", _("You have used today's model replies for guests. An account gets more.")
    LEARNER_LIMIT = "learner_limit", _("You have used all of today's model replies.")
    SITE_LIMIT = "site_limit", _("This site has used all of today's model replies.")


class Turn(models.Model):
    """One question and its answer. A learner's turns in a lesson are their conversation about it."""

    class Kind(models.TextChoices):
        QUESTION = "question"
        REVIEW = "review"

    class Status(models.TextChoices):
        PENDING = "pending"
        ANSWERED = "answered"
        STOPPED = "stopped"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tutor_turns")
    lesson_id = models.CharField(max_length=200)
    language = models.CharField(max_length=8)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.QUESTION)
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    question = models.TextField()
    # Markdown, and untrusted: it is sanitised each time that it is shown.
    answer = models.TextField(blank=True)
    # Empty when the answer came from the built-in tutor.
    model = models.CharField(max_length=200, blank=True)
    notice = models.CharField(max_length=16, choices=Notice, blank=True)
    asked_at = models.DateTimeField()
    # Identifies the request, so that a question which is sent twice is one turn.
    key = models.CharField(max_length=32, blank=True)

    class Meta:
        indexes = [models.Index(fields=["user", "lesson_id", "asked_at"], name="tutor_conversation")]

    def __str__(self) -> str:
        return f"{self.lesson_id}: {self.question[:60]}"


class Usage(models.Model):
    """Requests to the model in one UTC day. It is kept apart from turns, so that clearing them frees no quota."""

    # Null for the whole site.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="tutor_usage")
    day = models.DateField()
    requests = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "day"], name="tutor_usage_per_learner"),
            models.UniqueConstraint(fields=["day"], condition=models.Q(user=None), name="tutor_usage_per_site"),
        ]

    def __str__(self) -> str:
        return f"{self.day}: {self.requests}"
