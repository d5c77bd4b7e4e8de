from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.utils import timezone

from academy.ops.backups import archive
from academy.site import database


class Command(BaseCommand):
    help = "Save the database, the data folder and the lessons in one file. The site may keep serving."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="a new file, or a folder (default: DATA_DIR/backups)")

    def handle(self, *args: str, file: Path | None, **options: Any) -> None:
        now = timezone.now()
        path = (file or archive.default_path(now)).resolve()
        if path.is_dir():
            path /= archive.default_path(now).name
        if path.exists():
            raise CommandError(f"{path} already exists. Choose another name.")
        if any(map(path.is_relative_to, (settings.LESSONS_DIR, *settings.EXTRA_LESSONS))):
            raise CommandError(f"{path} is among the lessons, and a backup holds secrets. Choose another folder.")
        if connection.vendor == "sqlite" and not Path(database.location()).is_file():
            raise CommandError(f"There is no database at {database.location()}. Is ACADEMY_DATA_DIR right?")
        if connection.vendor != "sqlite" and not database.is_migrated():
            raise CommandError("The database is not at this release's schema. Back it up with the release it is from.")
        try:
            archive.back_up(path, now=now)
        except UnicodeEncodeError as error:
            raise CommandError(f"The name of {error.object!a} is not valid text. Rename the file.") from None
        except OSError as error:
            raise CommandError(f"Cannot write the backup: {error}") from None
        self.stdout.write(str(path))
