import os
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from academy.reports.demo import ADMIN, INSTRUCTOR

# Only a folder that holds this file is ever replaced.
_MARK = "SIMULATED.txt"
_MOST_LEARNERS = 2000


class Command(BaseCommand):
    help = "Fill a separate data folder with simulated learners, to see the reports. The real data is not touched."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, help='default: beside the data folder, ending in "-demo"')
        parser.add_argument("--learners", type=int, default=50, help="how many to simulate (default 50)")
        parser.add_argument("--courses", type=int, default=2, help="how many courses they take (default 2)")
        parser.add_argument("--replace", action="store_true", help="start again in a folder that this command made")

    def handle(self, *args: Any, folder: Path | None, learners: int, courses: int, replace: bool, **_: Any) -> None:
        if not 1 <= learners <= _MOST_LEARNERS or courses < 1:
            raise CommandError(f"--learners takes 1 to {_MOST_LEARNERS}, and --courses takes 1 or more.")
        real = Path(settings.DATA_DIR).resolve()
        folder = folder.expanduser().resolve() if folder else real.with_name(f"{real.name}-demo")
        try:
            _refuse_unless_free(folder, real, replace=replace)
            instructions = _build(folder, learners, courses)
        except OSError as error:
            raise CommandError(f"Cannot write in {folder} ({error.strerror}). Name another folder.") from None
        self.stdout.write(instructions)


def _refuse_unless_free(folder: Path, real: Path, *, replace: bool) -> None:
    if folder.is_relative_to(real) or real.is_relative_to(folder):
        raise CommandError(f"{folder} overlaps the site's own data folder, {real}. Name a separate folder.")
    if (folder / _MARK).is_file():
        if not replace:
            raise CommandError(f"{folder} already has a demo: its {_MARK} says how to open it. Or add --replace.")
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CommandError(f"{folder} is not an empty folder. Name a new one.")


def _build(folder: Path, learners: int, courses: int) -> str:
    """In a folder beside the target, so that an interruption leaves neither half a demo nor a lost one."""
    password = secrets.token_urlsafe(9)
    instructions = _instructions(folder, password)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
        data = Path(scratch) / "data"
        # Settings are read once, so another database takes another process.
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "academy.site.settings",
            "ACADEMY_DATA_DIR": str(data),
            "ACADEMY_LESSONS_DIR": str(settings.LESSONS_DIR),
            "DATABASE_URL": "",
            "REDIS_URL": "",
        }
        data.mkdir(mode=0o700)
        command = [sys.executable, "-m", "academy.reports.demo", str(learners), str(courses)]
        if subprocess.run(command, input=password, text=True, env=environment, check=False).returncode:
            raise CommandError("No demo was made.")
        (data / _MARK).write_text(instructions, encoding="utf-8")
        if folder.exists():
            shutil.rmtree(folder)
        data.rename(folder)
    return instructions


def _instructions(folder: Path, password: str) -> str:
    # Left set, these would point the demo's server at the real database.
    cleared = "".join(f"{name}= " for name in ("DATABASE_URL", "REDIS_URL") if os.environ.get(name))
    beside = Path(sys.executable).with_name("academy")
    program = "academy" if shutil.which("academy") or not beside.exists() else shlex.quote(str(beside))
    return (
        "Everyone in this folder is simulated. To see their reports, run\n\n"
        f"    {cleared}ACADEMY_DATA_DIR={shlex.quote(str(folder))} {program} serve --port 8001\n\n"
        "and open http://127.0.0.1:8001/en/reports/\n\n"
        f"    Admin:       {ADMIN}\n"
        f"    Instructor:  {INSTRUCTOR}\n"
        f"    Password:    {password}\n"
    )
