"""What the tutor hands over when a guest signs in."""

from django.db import transaction
from django.db.models import F

from academy.accounts.models import User
from academy.tutor.models import Turn, Usage


@transaction.atomic
def merge_conversations(guest: User, account: User) -> None:
    """Move the guest's conversations to the account. What the guest used of the model counts against it too."""
    Turn.objects.filter(user=guest).update(user=account)
    for used in Usage.objects.filter(user=guest):
        total, _ = Usage.objects.get_or_create(user=account, day=used.day)
        Usage.objects.filter(pk=total.pk).update(requests=F("requests") + used.requests)
        used.delete()
