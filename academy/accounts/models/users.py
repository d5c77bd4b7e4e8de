import secrets
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from academy.accounts.models.cohorts import Membership
from academy.accounts.time_zones import validate_time_zone

HAS_ROLE = models.Q(is_superuser=True, is_staff=True, is_author=True, is_instructor=True, _connector=models.Q.OR)


def new_storage_key() -> str:
    return secrets.token_hex(16)


class UserManager(BaseUserManager["User"]):
    @classmethod
    def normalize_email(cls, email: str | None) -> str:
        return (email or "").strip().lower()

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        fields.setdefault("signed_up_at", timezone.now())
        user = self.model(email=email, **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def get_or_create_user(self, email: str, **fields: Any) -> tuple["User", bool]:
        """The account with that address, even if another request is making it at this moment."""
        defaults = {"password": make_password(None), "signed_up_at": timezone.now(), **fields}
        return self.get_or_create(email=self.normalize_email(email), defaults=defaults)

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)

    def create_guest(self, **fields: Any) -> "User":
        return self.create_user("", is_guest=True, signed_up_at=None, **fields)


class User(AbstractBaseUser, PermissionsMixin):
    """Anyone who has saved something. A guest is a row too, so that every other table has one kind of owner."""

    # Null rather than empty for guests, since many nulls may share a unique column.
    email = models.EmailField(_("email"), unique=True, null=True, blank=True)
    display_name = models.CharField(_("name"), max_length=150, blank=True)
    is_guest = models.BooleanField(default=False)
    is_simulated = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # Roles are columns, so that asking about one costs no query. An admin is a superuser.
    is_staff = models.BooleanField(default=False)
    is_author = models.BooleanField(default=False)
    is_instructor = models.BooleanField(default=False)

    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC", validators=[validate_time_zone])
    # False until the browser or the learner has named the zone.
    time_zone_known = models.BooleanField(default=False)
    # In XP.
    daily_goal = models.PositiveSmallIntegerField(_("daily goal"), default=20)
    # Invitations and reminders.
    accepts_cohort_mail = models.BooleanField(default=True, db_default=True)

    created_at = models.DateTimeField(default=timezone.now)
    last_seen = models.DateTimeField(default=timezone.now)
    signed_up_at = models.DateTimeField(null=True, blank=True)
    was_guest = models.BooleanField(default=False)
    # Names this person's drafts in a browser that others may share, and says nothing about them.
    storage_key = models.CharField(max_length=32, unique=True, default=new_storage_key, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(email=Lower("email")), name="user_email_is_lower_case"),
        ]
        indexes = [
            models.Index(fields=["is_guest", "last_seen"], name="user_idle_guests"),
            # Every report asks who is staff, and the overview asks about guests.
            models.Index(fields=["id"], condition=HAS_ROLE, name="user_staff"),
            models.Index(fields=["created_at"], condition=models.Q(is_guest=True), name="user_new_guests"),
            models.Index(fields=["signed_up_at"], condition=models.Q(was_guest=True), name="user_former_guests"),
        ]

    def __str__(self) -> str:
        return self.email or self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.email = UserManager.normalize_email(self.email) or None
        super().save(*args, **kwargs)

    def clean(self) -> None:
        self.email = UserManager.normalize_email(self.email) or None
        if not self.is_guest and not self.email:
            raise ValidationError({"email": _("An account needs an email, since that is what it signs in with.")})
        if self.is_guest and self.email:
            raise ValidationError({"email": _("A guest has no email until they sign up.")})

    def get_username(self) -> str:
        return self.email or ""

    @property
    def name(self) -> str:
        """What to call this person on a page."""
        return self.display_name or self.email or gettext("Guest %(number)s") % {"number": self.pk}

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def has_role(self) -> bool:
        return self.is_superuser or self.is_staff or self.is_author or self.is_instructor

    @cached_property
    def holds_membership(self) -> bool:
        """Cached, since a catalog or a search asks once for each course."""
        return Membership.objects.filter(models.Q(user=self) | models.Q(cohort__enrolments__user=self)).exists()

    @cached_property
    def assigned_course_ids(self) -> frozenset[str]:
        """Of the courses that are assigned, whole or in part, to any of this person's cohorts."""
        return frozenset(filter(None, self.enrolments.values_list("cohort__assignments__course_id", flat=True)))


class MergedGuest(models.Model):
    """The storage key of a guest whose work went into an account. A browser may still hold unsent text under it."""

    account = models.ForeignKey(User, models.CASCADE, related_name="merged_guests")
    storage_key = models.CharField(max_length=32, unique=True)

    def __str__(self) -> str:
        return str(self.account)
