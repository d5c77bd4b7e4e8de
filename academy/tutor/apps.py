from django.apps import AppConfig


class TutorConfig(AppConfig):
    name = "academy.tutor"
    default_auto_field = "django.db.models.BigAutoField"
