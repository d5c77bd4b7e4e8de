from datetime import date
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from academy.accounts import codes

if TYPE_CHECKING:
    from academy.accounts.models.users import User

# A date field turns a year typed as "27" into 0027.
FIRST_DUE_DATE, LAST_DUE_DATE = date(2000, 1, 1), date(2099, 12, 31)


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

    @property
    def current_instructors(self) -> "list[User]":
        """Someone who loses the role stays in `instructors`, so that their cohorts come back with it."""
        return [user for user in self.instructors.all() if user.is_active and (user.is_instructor or user.is_superuser)]


class Enrolment(models.Model):
    """A learner's place in a cohort, which shows their work to its instructors."""

    class Origin(models.TextChoices):
        JOINED = "joined", _("Joined with the code")
        CREATED = "created", _("Created from a roster")
        INVITED = "invited", _("Accepted an invitation")
        # Made in /admin/, or by a roster of release 1.0.0. The account's owner has agreed to nothing.
        LISTED = "listed", _("Existing account on a roster")

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="enrolments")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="enrolments")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.LISTED)
    joined_at = models.DateTimeField(default=timezone.now)
    student_number = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "user"], name="enrolled_once")]

    def __str__(self) -> str:
        return f"{self.user} · {self.cohort}"


class Invitation(models.Model):
    """A roster named an account that someone holds. It is no enrolment, so no report can show that person's work."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="invitations")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations")
    # As the roster gave them. Instructors see these, and nothing of the account.
    email = models.EmailField(_("email"))
    name = models.CharField(_("name"), max_length=150, blank=True)
    student_number = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "user"], name="invited_once")]

    def __str__(self) -> str:
        return f"{self.email} · {self.cohort}"


class Assignment(models.Model):
    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="assignments")
    course_id = models.CharField(max_length=100)
    # It lasts to the end of that day in each learner's own time zone.
    due_on = models.DateField(
        null=True, blank=True, validators=[MinValueValidator(FIRST_DUE_DATE), MaxValueValidator(LAST_DUE_DATE)]
    )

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
