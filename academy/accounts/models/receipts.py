from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """What a form led to, kept for a day so that sending it again shows the same result. See `submissions.once`."""

    # A keyed digest of the sender, the URL and the fields, which may hold a password.
    key = models.CharField(max_length=64, unique=True)
    location = models.TextField(blank=True)
    messages = models.JSONField(default=list, help_text="The level and the text of each.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.location
