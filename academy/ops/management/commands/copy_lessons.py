from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from academy.ops import lesson_copies


class Command(BaseCommand):
    help = "Copy the lessons to a folder of your own, where an upgrade will not replace your edits."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a new or empty folder")

    def handle(self, *args: str, folder: Path, **options: Any) -> None:
        folder = folder.expanduser().resolve()
        if folder.is_relative_to(settings.LESSONS_DIR):
            raise CommandError(f"{folder} is inside the lessons themselves. Choose another folder.")
        try:
            if folder.exists() and any(folder.iterdir()):
                raise CommandError(f"{folder} is not empty. Choose a new folder.")
            lesson_copies.copy(settings.LESSONS_DIR, folder)
        except OSError as error:
            raise CommandError(f"Cannot copy the lessons: {error}") from None
        self.stdout.write(f"Copied. To serve them, set ACADEMY_LESSONS_DIR={folder}")
