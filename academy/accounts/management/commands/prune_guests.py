from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import pluralize
from django.utils import timezone

from academy.accounts.guests import idle_guests, prune_guests

_MOST_DAYS = 36_500


class Command(BaseCommand):
    help = "Delete guests who have been away for a long time, with their work, and expired sessions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, default=settings.GUEST_IDLE_DAYS, help="default: %(default)s")
        parser.add_argument("--dry-run", action="store_true", help="count them, and delete nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        days, now = options["days"], timezone.now()
        if not 1 <= days <= _MOST_DAYS:
            raise CommandError(f"--days must be between 1 and {_MOST_DAYS}.")
        if options["dry_run"]:
            verb, count = "Would delete", idle_guests(days=days, now=now).count()
        else:
            verb, count = "Deleted", prune_guests(days=days, now=now)
            call_command("clearsessions")
        self.stdout.write(f"{verb} {count} guest{pluralize(count)} idle for more than {days} day{pluralize(days)}.")
