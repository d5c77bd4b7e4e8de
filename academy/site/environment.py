"""Where things are, and what the environment asks for. Safe to import before Django is set up."""

import math
import os
import re
import tempfile
from contextlib import suppress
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


def folders(name: str) -> tuple[Path, ...]:
    """Separated as in PATH."""
    parts = (part.strip() for part in text(name).split(os.pathsep))
    return tuple(dict.fromkeys(Path(part).expanduser().resolve() for part in parts if part))


def words(name: str) -> tuple[str, ...]:
    """Separated by commas or spaces, and in lower case."""
    return tuple(text(name).lower().replace(",", " ").split())


def data_dir() -> Path:
    return folder("ACADEMY_DATA_DIR", platformdirs.user_data_path(_APP_NAME, appauthor=False))


def cache_dir() -> Path:
    return folder("ACADEMY_CACHE_DIR", platformdirs.user_cache_path(_APP_NAME, appauthor=False))


def cpu_count(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may use. In a container, `os.cpu_count()` gives the host's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        # With no limit, the quota is "max" or -1.
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / name).read_text("ascii") for name in files).split())
            return min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


def ensure_writable(path: Path, *, variable: str) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True, mode=0o700)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        message = f"Cannot write in {path} ({error.strerror}). Set {variable} to a folder that you can write in."
        raise ImproperlyConfigured(message) from None


def public_url() -> str:
    """The site's origin as visitors see it, with no final slash, or "" if it has none."""
    url = text("ACADEMY_PUBLIC_URL").rstrip("/").lower()
    if url and not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?", url):
        raise ImproperlyConfigured("ACADEMY_PUBLIC_URL must be like https://academy.example.org, with no path.")
    return url
