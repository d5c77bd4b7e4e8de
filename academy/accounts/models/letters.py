from django.conf import settings
from django.db import models
from django.utils import timezone

from academy.accounts.models.cohorts import Cohort


class Letter(models.Model):
    """A cohort's mail to one learner. Its text is written as it is sent, so it is true then, and no link is stored."""

    class Kind(models.TextChoices):
        INVITATION = "invitation"
        REMINDER = "reminder"

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        # The learner wants no mail, or there was no longer anything to say.
        DROPPED = "dropped"
        FAILED = "failed"

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="letters")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="letters")
    kind = models.CharField(max_length=10, choices=Kind)
    occasion = models.CharField(max_length=40, help_text="The day on which it was asked for, or the deadline.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    created_at = models.DateTimeField(default=timezone.now)
    # While it waits, when to try next. Afterwards, when it was last tried.
    send_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "user", "kind", "occasion"], name="one_letter")]
        indexes = [models.Index(fields=["send_at"], condition=models.Q(state="waiting"), name="letter_waiting")]

    def __str__(self) -> str:
        return f"{self.kind} · {self.user}"
