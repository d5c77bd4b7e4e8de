from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError
from django.utils import timezone

from academy.ops.backups import archive, folders
from academy.site import database, secret


class Command(BaseCommand):
    help = "Replace the database, the data folder and the lessons with a backup's, after backing up what is there."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file made by `academy backup`, on either database engine")
        parser.add_argument("--keep-lessons", action="store_true", help="leave the lesson files as they are")

    def handle(self, *args: str, file: Path, keep_lessons: bool, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        try:
            database.ensure_migrated(self.stdout.write)
        except DatabaseError as error:
            raise CommandError(
                f"The present database ({database.location()}) cannot be opened: {error}\n"
                "If it is damaged, stop the server, move it aside, and restore again."
            ) from None
        old_key = secret.stored_key()
        try:
            previous = archive.restore(file, now=timezone.now(), keep_lessons=keep_lessons, say=self.stdout.write)
        except archive.BackupError as error:
            raise CommandError(f"{error} Nothing was changed.") from None
        except (OSError, DatabaseError, ValueError) as error:
            kept = f"Whatever it had replaced is in the newest before-restore file in {folders.backups_dir()}."
            raise CommandError(f"The restore stopped: {error}\n{kept}") from None
        self.stdout.write(f"Restored {file}. What was here before is in {previous}")
        if secret.stored_key() != old_key:
            self.stdout.write("The secret key changed: restart any server that is running.")
