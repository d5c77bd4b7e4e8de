"""Actions on everything that a person owns, whichever app stores it."""

from django.db import transaction

from academy.accounts.models import MergedGuest, User
from academy.progress.merge import merge_progress
from academy.tutor.merge import merge_conversations


@transaction.atomic
def merge_guest(guest: User, account: User) -> None:
    """Give the account all of the guest's work, or none of it. A second call finds no guest and does nothing."""
    # Locked in the order of their keys, so that two merges cannot wait for each other.
    both = User.objects.select_for_update().filter(pk__in=[guest.pk, account.pk]).order_by("pk")
    if not any(user.pk == guest.pk and user.is_guest for user in both):
        return
    merge_progress(guest, account)
    merge_conversations(guest, account)
    User.objects.filter(pk=guest.pk).delete()
    MergedGuest.objects.update_or_create(storage_key=guest.storage_key, defaults={"account": account})


def unowned_keys(storage_keys: list[str]) -> list[str]:
    """Those of the keys whose person has been deleted. A guest who was merged lives on in the account."""
    keys = {key for key in storage_keys if key.isalnum()}
    for model in (User, MergedGuest):
        keys -= set(model.objects.filter(storage_key__in=keys).values_list("storage_key", flat=True))
    return sorted(keys)
