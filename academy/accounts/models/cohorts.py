from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from academy.accounts import codes


def new_join_code() -> str:
    return codes.draw(8)


class Cohort(models.Model):
    """A class: learners whom the same instructors follow."""

    name = models.CharField(_("name"), max_length=120)
    instructors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="cohorts_taught", blank=True)
    join_code = models.CharField(max_length=16, unique=True, default=new_join_code)
    is_open = models.BooleanField(default=True)
    lives_enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def printed_code(self) -> str:
        return codes.grouped(self.join_code)


class Enrolment(models.Model):
    class Origin(models.TextChoices):
        JOINED = "joined", _("Joined with the code")
        CREATED = "created", _("Created from a roster")
        # The account was there before the roster, and its owner has agreed to nothing.
        LISTED = "listed", _("Existing account on a roster")

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="enrolments")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="enrolments")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.LISTED)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "user"], name="enrolled_once")]

    def __str__(self) -> str:
        return f"{self.user} · {self.cohort}"


class Assignment(models.Model):
    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="assignments")
    course_id = models.CharField(max_length=100)
    # It lasts to the end of that day in each learner's own time zone.
    due_on = models.DateField(null=True, blank=True)

    class Meta:
        ordering = [models.F("due_on").asc(nulls_last=True), "pk"]
        constraints = [models.UniqueConstraint(fields=["cohort", "course_id"], name="assigned_once")]

    def __str__(self) -> str:
        return f"{self.course_id} · {self.cohort}"


class Membership(models.Model):
    """Opens every members-only course to one person, or to everyone in one cohort."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="membership"
    )
    cohort = models.OneToOneField(Cohort, models.CASCADE, null=True, blank=True, related_name="membership")
    granted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(user__isnull=True, cohort__isnull=False)
                | models.Q(user__isnull=False, cohort__isnull=True),
                name="membership_has_one_holder",
            )
        ]

    def __str__(self) -> str:
        return str(self.user or self.cohort)
