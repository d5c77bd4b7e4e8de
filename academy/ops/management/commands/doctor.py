from typing import Any

from django.core.management.base import BaseCommand, CommandError

from academy.ops.doctor import examine


class Command(BaseCommand):
    help = "Say whether the database, the sandbox, the lessons and the tutor's model work. Exits with 1 if one fails."
    # It has to run on a site that is broken.
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        styles = {"ok": self.style.SUCCESS, "warning": self.style.WARNING, "failed": self.style.ERROR}
        failed = []
        for finding in examine():
            state = styles[finding.state](f"{finding.state:<8}")
            self.stdout.write(f"{state} {finding.part:<10} {' '.join(finding.detail.split())}")
            if finding.state == "failed":
                failed.append(finding.part)
        if failed:
            raise CommandError(f"Not working: {', '.join(failed)}.")
