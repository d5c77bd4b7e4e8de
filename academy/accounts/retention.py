"""Which accounts have been idle for so long that the site deletes them."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet

from academy.accounts.deletion import delete_users
from academy.accounts.models import Enrolment, FormerEnrolment, User
from academy.accounts.roles import learners


def idle_accounts(*, days: int, now: datetime) -> QuerySet[User]:
    """Never staff, nor anyone whose marks a cohort holds or whose certificate is published: others rely on those."""
    idle = learners().filter(is_guest=False, last_seen__lt=now - timedelta(days=days))
    marked = Enrolment.objects.filter(user=OuterRef("pk"), cohort__assignments__isnull=False)
    formerly_marked = FormerEnrolment.objects.filter(user=OuterRef("pk"))
    certified = User.objects.filter(pk=OuterRef("pk"), certificates__published_at__isnull=False)
    return idle.exclude(Exists(marked)).exclude(Exists(formerly_marked)).exclude(Exists(certified))


def prune_accounts(*, days: int, now: datetime) -> int:
    return delete_users(idle_accounts(days=days, now=now))
