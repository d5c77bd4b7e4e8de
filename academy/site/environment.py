"""Where things are, and what the environment asks for. Safe to import before Django is set up."""

import os
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

_APP_NAME = "mcp-academy"
_PACKAGE = Path(__file__).resolve().parent.parent

# A wheel carries lessons, templates, static files and catalogues inside the package; a checkout has them beside it.
RESOURCES = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def flag(name: str, default: bool = False) -> bool:
    value = text(name).lower()
    if not value:
        return default
    if value in {"1", "true", "yes", "on"}:
        return True
    if value in {"0", "false", "no", "off"}:
        return False
    raise ImproperlyConfigured(f"{name} must be 1 or 0, not {value!r}.")


def number(name: str, default: int, *, minimum: int = 1) -> int:
    value = text(name)
    if not value:
        return default
    if not value.isdecimal() or int(value) < minimum:
        raise ImproperlyConfigured(f"{name} must be a whole number, {minimum} or more, not {value!r}.")
    return int(value)


def folder(name: str, default: Path) -> Path:
    return Path(text(name) or default).expanduser().resolve()


def data_dir() -> Path:
    return folder("ACADEMY_DATA_DIR", platformdirs.user_data_path(_APP_NAME, appauthor=False))


def cache_dir() -> Path:
    return folder("ACADEMY_CACHE_DIR", platformdirs.user_cache_path(_APP_NAME, appauthor=False))
