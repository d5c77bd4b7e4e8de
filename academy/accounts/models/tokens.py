from django.conf import settings
from django.db import models


class AccessToken(models.Model):
    """Lets a learner's own editor act for them at /mcp, and nowhere else."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="access_tokens")
    name = models.CharField(max_length=60)
    # Only the secret's SHA-256 is stored, so a copy of the database opens nothing.
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True, blank=True)
    # The row stays, or sending its form again would bring the same secret back.
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name
