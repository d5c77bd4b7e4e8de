from django.apps import AppConfig


class ProgressConfig(AppConfig):
    name = "academy.progress"
    default_auto_field = "django.db.models.BigAutoField"
