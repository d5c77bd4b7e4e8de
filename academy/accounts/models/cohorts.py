from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from academy.accounts import codes
from academy.accounts.time_zones import validate_time_zone

if TYPE_CHECKING:
    from academy.accounts.models.users import User


def new_join_code() -> str:
    return codes.draw(8)


class Cohort(models.Model):
    """A class: learners whom the same instructors follow."""

    name = models.CharField(_("name"), max_length=120)
    instructors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="cohorts_taught", blank=True)
    join_code = models.CharField(max_length=16, unique=True, default=new_join_code)
    is_open = models.BooleanField(default=True)
    lives_enabled = models.BooleanField(default=True)
    # The zone of its deadlines. Blank, as in cohorts of release 1.0.0, means each learner's own.
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True, validators=[validate_time_zone])
    # That of its mail. Blank means the site's first.
    language = models.CharField(max_length=8, blank=True)
    sends_reminders = models.BooleanField(default=False)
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


class Place(models.Model):
    """A learner as a cohort's record names them. What they later call themselves does not change it."""

    name = models.CharField(_("name"), max_length=150, blank=True)
    email = models.EmailField(_("email"), blank=True)
    student_number = models.CharField(max_length=64, blank=True)

    class Meta:
        abstract = True

    @property
    def label(self) -> str:
        return self.name or self.email


class Enrolment(Place):
    """A learner's place in a cohort, which shows their work to its instructors."""

    class Origin(models.TextChoices):
        JOINED = "joined", _("Joined with the code")
        CREATED = "created", _("Created from a roster")
        INVITED = "invited", _("Accepted an invitation")
        LMS = "lms", _("Came from an LMS")
        # Made in /admin/, or by a roster of release 1.0.0. The account's owner has agreed to nothing.
        LISTED = "listed", _("Existing account on a roster")

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="enrolments")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="enrolments")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.LISTED)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "user"], name="enrolled_once")]

    def __str__(self) -> str:
        return f"{self.user} · {self.cohort}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            self.name, self.email = self.name or self.user.display_name, self.email or self.user.email or ""
        super().save(*args, **kwargs)

    @property
    def left_at(self) -> datetime | None:
        return None


class FormerEnrolment(Place):
    """Keeps a learner who has left in the cohort's marks. Its instructors see nothing that was done afterwards."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="former_enrolments")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="former_enrolments")
    left_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "user"], name="left_once")]

    def __str__(self) -> str:
        return f"{self.label} · {self.cohort}"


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
