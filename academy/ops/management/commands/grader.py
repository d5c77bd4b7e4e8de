from contextlib import closing
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from redis import RedisError

from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.executor import LocalExecutor
from academy.sandbox.remote.grader import Grader
from academy.sandbox.runtime import ensure_runtime
from academy.site import environment

_WEB_NODES_SECRETS = ("DATABASE_URL", "REDIS_URL", "ACADEMY_SECRET_KEY")


class Command(BaseCommand):
    help = "Run sandboxes for the web nodes that have the same ACADEMY_GRADER_URL. It needs no database or secret key."
    requires_system_checks = []

    def handle(self, *args: str, **options: Any) -> None:
        if not settings.GRADER_URL:
            raise CommandError("Set ACADEMY_GRADER_URL to the address of the Redis that the web nodes send jobs to.")
        for variable in filter(environment.text, _WEB_NODES_SECRETS):
            self.stderr.write(f"A grader does not use {variable}. Unset it, since this machine runs learners' code.")
        size = settings.SANDBOX_POOL_SIZE
        try:
            runtime = ensure_runtime(settings.CACHE_DIR, self.stdout.write)
            executor = LocalExecutor(runtime, size, fork=settings.SANDBOX_FORK)
        except SandboxUnavailableError as error:
            raise CommandError(str(error)) from None
        with closing(executor):
            if not executor.wait_until_warm():
                raise CommandError("The sandbox does not start on this machine. Run `academy doctor` to see why.")
            grader = Grader(settings.GRADER_URL, runtime, executor, size)
            try:
                grader.announce()
            except RedisError as error:
                raise CommandError(f"The Redis of ACADEMY_GRADER_URL cannot be used: {error}") from None
            self.stdout.write(f"Grading, up to {size} at a time. Stop with Ctrl+C.")
            self.stdout.flush()
            grader.serve()
