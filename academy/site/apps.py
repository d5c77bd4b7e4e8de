from django.apps import AppConfig
from django.conf import settings

from academy.site import catalogues


class SiteConfig(AppConfig):
    name = "academy.site"

    def ready(self) -> None:
        catalogues.compile_catalogues(settings.LOCALE_SOURCES, settings.LOCALE_PATHS[0])
        settings.DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)
