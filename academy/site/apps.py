import atexit
import shutil
import tempfile
from pathlib import Path

from django.apps import AppConfig
from django.conf import settings

from academy.site import catalogues


class SiteConfig(AppConfig):
    name = "academy.site"

    def ready(self) -> None:
        _compile_catalogues()


def _compile_catalogues() -> None:
    try:
        catalogues.compile_catalogues(settings.LOCALE_SOURCES, settings.LOCALE_PATHS[0])
    except OSError:
        # Rendering or checking a lesson works with no cache folder, and whatever needs one says so itself.
        scratch = Path(tempfile.mkdtemp(prefix="academy-locale-"))
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        catalogues.compile_catalogues(settings.LOCALE_SOURCES, scratch)
        settings.LOCALE_PATHS = [scratch]
