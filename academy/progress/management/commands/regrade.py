from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from academy.content.library import current_library
from academy.content.records import Lesson
from academy.progress.regrade import Regrade, apply_regrade, preview_regrade


class Command(BaseCommand):
    help = "Show what changed exercises would do to past attempts, or grant what learners missed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lesson", nargs="?", metavar="LESSON", help="a lesson's id (default: every exercise)")
        parser.add_argument("--apply", action="store_true", help="grant passes, XP and streak days, and refund lives")
        parser.add_argument(
            "--all",
            action="store_true",
            dest="every_version",
            help="also grade the attempts at unchanged exercises, as after an upgrade that mends the grader",
        )

    def handle(self, *args: Any, lesson: str | None, apply: bool, every_version: bool, **options: Any) -> None:
        run = apply_regrade if apply else preview_regrade
        progress = self._show_progress if self.stderr.isatty() else None
        regrades = []
        for each in _lessons(lesson):
            regrade = run(each, now=timezone.now(), every_version=every_version, progress=progress)
            if regrade.attempts:
                regrades.append(regrade)
                self._describe(regrade)
        if not regrades:
            self.stdout.write(
                "No attempt has been made."
                if every_version
                else "No attempt was made against an earlier version of an exercise. --all grades the others too."
            )
        elif not apply and any(regrade.grants for regrade in regrades):
            self.stdout.write("Nothing was changed. Run this again with --apply to grant it.")
        if unfinished := [f"{regrade.lesson.id}: {regrade.error}" for regrade in regrades if regrade.error]:
            raise CommandError("Some attempts could not be graded.\n" + "\n".join(unfinished), returncode=2)

    def _show_progress(self, done: int, total: int) -> None:
        self.stderr.write(f"Graded {done} of {total}", style_func=str, ending="\n" if done == total else "\r")

    def _describe(self, regrade: Regrade) -> None:
        self.stdout.write(f"{regrade.lesson.id}: attempts looked at: {regrade.attempts}")
        if regrade.passes_kept:
            self.stdout.write(f"  Passes that would now fail, and stand: {regrade.passes_kept}")
        if regrade.pending:
            self.stdout.write(f"  Sources not graded: {regrade.pending}")
        if not regrade.grants:
            self.stdout.write("  Nothing to grant.")
        for grant in regrade.grants:
            self.stdout.write(
                f"  {'Granted' if regrade.applied else 'Would grant'} {grant.user.email or f'guest {grant.user.pk}'}: "
                f"passes {grant.passes}, XP {grant.xp}, streak days {grant.streak_days}, lives {grant.lives}"
            )


def _lessons(lesson_id: str | None) -> list[Lesson]:
    exercises = [lesson for lesson in current_library().lessons if lesson.exercise]
    chosen = [lesson for lesson in exercises if lesson_id in (None, lesson.id)]
    if lesson_id is not None and not chosen:
        choices = ", ".join(lesson.id for lesson in exercises) or "none"
        raise CommandError(f"No lesson with an exercise has the id {lesson_id!r}. Those that do: {choices}.")
    return chosen
