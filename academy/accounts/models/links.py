from django.conf import settings
from django.db import models

from academy.accounts.models.cohorts import Enrolment


class SignInLink(models.Model):
    """Lets its holder choose an account's password, once. An account has at most one."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="sign_in_link")
    # The code is made from this seed and the site's secret key, and found by its digest. So it can be printed
    # again, and yet a copy of the database opens no account.
    seed = models.CharField(max_length=32)
    digest = models.CharField(max_length=64, unique=True)
    # Set when an instructor made the link: it ends with the enrolment that gave them the right.
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, null=True, blank=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.user)
