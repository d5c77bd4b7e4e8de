from typing import Any

from django.core.management.base import BaseCommand

from academy.ops.preparation import prepare_cache


class Command(BaseCommand):
    help = "Build the sandbox runtime and the static files now, so that `serve` starts quickly and needs no network."
    requires_system_checks = []

    def handle(self, *args: str, **options: Any) -> None:
        prepare_cache(self._say)

    def _say(self, message: str) -> None:
        self.stdout.write(message)
        self.stdout.flush()
