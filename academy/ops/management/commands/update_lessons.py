from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from academy.ops import lesson_copies


class Command(BaseCommand):
    help = "Bring this release's courses into ACADEMY_LESSONS_DIR. A course that you have edited or removed stays so."
    requires_system_checks = []

    def handle(self, *args: str, **options: Any) -> None:
        if settings.LESSONS_DIR == lesson_copies.SHIPPED:
            raise CommandError("This site serves the shipped lessons. Set ACADEMY_LESSONS_DIR to a copy of them.")
        try:
            for outcome in lesson_copies.update(settings.LESSONS_DIR):
                self.stdout.write(outcome)
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot update the lessons in {settings.LESSONS_DIR}: {error}") from None
