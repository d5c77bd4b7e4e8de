from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.template.defaultfilters import pluralize

from academy.progress.summaries.recounting import catch_up, start_recount


class Command(BaseCommand):
    help = "Make the summaries that reports read again, from everyone's work. The site can stay up."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--resume", action="store_true", help="count only those left by an upgrade or an interrupted recount"
        )

    def handle(self, *args: Any, resume: bool, **options: Any) -> None:
        if not resume:
            start_recount()
        if count := catch_up(self._show_progress):
            self.stdout.write(f"Counted the work of {count} {pluralize(count, 'person,people')}.")
        elif options["verbosity"]:
            self.stdout.write("There is nobody to count.")

    def _show_progress(self, left: int) -> None:
        self.stdout.write(f"Counting past work for the reports: {left} to go")
        self.stdout.flush()
