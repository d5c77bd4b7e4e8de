from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import pluralize
from django.utils import timezone

from academy.accounts.retention import idle_accounts, prune_accounts


class Command(BaseCommand):
    help = "Delete learners' accounts that have been idle for a long time, with their work."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, help="default: ACADEMY_ACCOUNT_IDLE_DAYS")
        parser.add_argument("--dry-run", action="store_true", help="count them, and delete nothing")

    def handle(self, *args: Any, days: int | None, dry_run: bool, **options: Any) -> None:
        days, now = settings.ACCOUNT_IDLE_DAYS if days is None else days, timezone.now()
        if not 90 <= days <= 36_500:
            raise CommandError("Give --days from 90 to 36500, or set ACADEMY_ACCOUNT_IDLE_DAYS.")
        count = idle_accounts(days=days, now=now).count() if dry_run else prune_accounts(days=days, now=now)
        verb = "Would delete" if dry_run else "Deleted"
        self.stdout.write(f"{verb} {count} account{pluralize(count)} idle for more than {days} days.")
