"""What ties this site's people, cohorts and assignments to those of an LMS that speaks LTI 1.3."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from academy.accounts.models.assignments import Assignment
from academy.accounts.models.cohorts import Cohort

# The longest id that LTI allows.
ID_LENGTH = 255
URL_LENGTH = 1000


class Platform(models.Model):
    """An LMS, such as a school's Moodle, that an admin trusts to say who its people are."""

    name = models.CharField(_("name"), max_length=120)
    issuer = models.CharField(_("issuer (platform ID)"), max_length=ID_LENGTH)
    client_id = models.CharField(_("client ID"), max_length=ID_LENGTH)
    deployment_ids = models.TextField(
        _("deployment IDs"), blank=True, help_text=_("One on each line. With none, every deployment is accepted.")
    )
    auth_url = models.URLField(_("authentication request URL"), max_length=URL_LENGTH)
    token_url = models.URLField(_("access token URL"), max_length=URL_LENGTH)
    key_set_url = models.URLField(_("public key set URL"), max_length=URL_LENGTH)
    is_active = models.BooleanField(_("active"), default=True)
    # What this site signs with when it speaks to the platform.
    private_key = models.TextField(editable=False)
    public_key = models.TextField(editable=False)

    class Meta:
        verbose_name = _("LMS platform")
        verbose_name_plural = _("LMS platforms")
        constraints = [models.UniqueConstraint(fields=["issuer", "client_id"], name="platform_registered_once")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self.private_key:
            # Imported here, since every command loads the models and this is slow to import.
            from jwcrypto.jwk import JWK

            key = JWK.generate(kty="RSA", size=2048)
            self.private_key = key.export_to_pem(private_key=True, password=None).decode()
            self.public_key = key.export_to_pem().decode()
        super().save(*args, **kwargs)


class LmsAccount(models.Model):
    """The account that a platform's launches open for one of its learners."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="accounts")
    subject = models.CharField(max_length=ID_LENGTH, help_text="The platform's id for the learner.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="lms_accounts")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("LMS account")
        verbose_name_plural = _("LMS accounts")
        constraints = [
            models.UniqueConstraint(fields=["platform", "subject"], name="one_account_for_lms_learner"),
            # Otherwise one account's work would be the mark of two students.
            models.UniqueConstraint(fields=["platform", "user"], name="one_lms_learner_for_account"),
        ]

    def __str__(self) -> str:
        return f"{self.user} · {self.platform}"


class LmsCourse(models.Model):
    """A course on a platform, whose learners join a cohort."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses")
    deployment_id = models.CharField(max_length=ID_LENGTH)
    context_id = models.CharField(max_length=ID_LENGTH)
    title = models.CharField(max_length=150, blank=True)
    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="lms_courses")
    last_used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["platform", "deployment_id", "context_id"], name="lms_course_has_one_cohort"
            )
        ]

    def __str__(self) -> str:
        return f"{self.title or self.context_id} · {self.platform}"


class LmsActivity(models.Model):
    """A link in an LMS course that leads to an assignment, and the gradebook column that takes its marks."""

    course = models.ForeignKey(LmsCourse, models.CASCADE, related_name="activities")
    link_id = models.CharField(max_length=ID_LENGTH)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="lms_activities")
    line_item_url = models.CharField(max_length=URL_LENGTH, blank=True, help_text="Blank if it takes no marks.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "link_id"], name="lms_link_has_one_assignment")]

    def __str__(self) -> str:
        return str(self.assignment)


class Delivery(models.Model):
    """The last score that a platform accepted for one learner in one activity, and any failure since."""

    activity = models.ForeignKey(LmsActivity, models.CASCADE, related_name="deliveries")
    account = models.ForeignKey(LmsAccount, models.CASCADE, related_name="deliveries")
    score = models.JSONField(default=dict)
    delivered_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveIntegerField(default=0)
    error = models.CharField(max_length=300, blank=True)
    retry_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["activity", "account"], name="one_delivery")]

    def __str__(self) -> str:
        return f"{self.account} · {self.activity}"
