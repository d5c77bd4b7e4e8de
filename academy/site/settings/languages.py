"""Languages: English, and one for each folder of catalogues in `locale/`. ACADEMY_LANGUAGES offers fewer."""

from django.conf.locale import LANG_INFO
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import to_language

from academy.site import catalogues, environment
from academy.site.settings.storage import CACHE_DIR

LOCALE_SOURCES = environment.RESOURCES / "locale"
LOCALE_PATHS = [catalogues.compiled_folder(LOCALE_SOURCES, CACHE_DIR)]
KNOWN_LANGUAGES = catalogues.languages_in(LOCALE_SOURCES)


def _offered() -> list[str]:
    codes = [to_language(code) for code in environment.text("ACADEMY_LANGUAGES").replace(",", " ").split()]
    if unknown := [code for code in codes if code not in KNOWN_LANGUAGES]:
        raise ImproperlyConfigured(
            f"ACADEMY_LANGUAGES names {unknown[0]!r}, which has no catalogue. Use: {', '.join(KNOWN_LANGUAGES)}."
        )
    return list(dict.fromkeys(codes or KNOWN_LANGUAGES))


def _own_name(code: str) -> str:
    name = str(LANG_INFO.get(code, {}).get("name_local", code))
    return name[0].upper() + name[1:]


LANGUAGES = [(code, _own_name(code)) for code in _offered()]
LANGUAGE_CODE = LANGUAGES[0][0]
