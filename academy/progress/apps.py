from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import pre_delete


class ProgressConfig(AppConfig):
    name = "academy.progress"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from academy.progress.summaries.keeping import withdraw_learner

        pre_delete.connect(withdraw_learner, sender=settings.AUTH_USER_MODEL)
