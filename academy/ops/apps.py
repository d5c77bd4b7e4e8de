from django.apps import AppConfig
from django.conf import settings

from academy.sandbox import shared


class OpsConfig(AppConfig):
    name = "academy.ops"

    def ready(self) -> None:
        # The sandbox knows nothing of Django, so it is handed its settings.
        shared.configure(
            cache_dir=settings.CACHE_DIR,
            size=settings.SANDBOX_POOL_SIZE,
            queue_length=settings.SANDBOX_QUEUE_LENGTH,
            fork=settings.SANDBOX_FORK,
            grader_url=settings.GRADER_URL,
        )
