"""What must exist before a node can serve. Each step does nothing when its result is already there."""

import hashlib
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import CommandError
from filelock import FileLock
from whitenoise.compress import Compressor

from academy.content.folders import page_files
from academy.ops import health
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.runtime import ensure_runtime
from academy.site import database, environment

_Progress = Callable[[str], None]


def prepare_cache(progress: _Progress) -> Path:
    """Build the sandbox runtime and the static files, and return the folder of the latter."""
    environment.ensure_writable(settings.CACHE_DIR, variable="ACADEMY_CACHE_DIR")
    try:
        ensure_runtime(settings.CACHE_DIR, progress=progress)
        return ensure_assets(settings.CACHE_DIR, progress)
    except (SandboxUnavailableError, OSError) as error:
        raise CommandError(f"Set-up stopped: {error}\nRun the same command again to carry on from here.") from None


def prepare_to_serve(progress: _Progress) -> Path:
    if not settings.LESSONS_DIR.is_dir():
        raise ImproperlyConfigured(f"ACADEMY_LESSONS_DIR names {settings.LESSONS_DIR}, which is not a folder.")
    if fault := extra_lessons_fault():
        raise ImproperlyConfigured(fault)
    if not health.cache_answers():
        progress("The Redis server of REDIS_URL cannot be used. This node keeps its own limits until it can.")
    database.ensure_migrated(progress)
    return prepare_cache(progress)


def extra_lessons_fault() -> str:
    for root in settings.EXTRA_LESSONS:
        if not root.is_dir():
            return f"ACADEMY_EXTRA_LESSONS names {root}, which is not a folder."
        if page_files(root):
            return f"ACADEMY_EXTRA_LESSONS names {root}, which is one course. Name the folder that holds it."
    return ""


def ensure_assets(cache_dir: Path, progress: _Progress) -> Path:
    """Build the static files that `academy serve` sends, precompressed, in a folder named by their digest.

    The whole tree shares one digest and files keep their names, so modules and style sheets can refer to each other by
    relative paths, and a browser can keep them for good without ever mixing two releases.
    """
    sources = _static_sources()
    digest = hashlib.sha256()
    for name, path in sorted(sources.items()):
        digest.update(name.encode() + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    folder = cache_dir / "static" / digest.hexdigest()[:12]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "build.lock"):
        if not all(_same_size(path, folder / name) for name, path in sources.items()):
            progress(f"Compressing {len(sources)} static files")
            _compress(sources, folder)
    return folder


def _static_sources() -> dict[str, Path]:
    sources: dict[str, Path] = {}
    for finder in get_finders():
        for name, storage in finder.list([".*", "*~"]):
            sources.setdefault(Path(name).as_posix(), Path(storage.path(name)))
    return sources


def _same_size(source: Path, copy: Path) -> bool:
    return copy.is_file() and copy.stat().st_size == source.stat().st_size


def _compress(sources: dict[str, Path], folder: Path) -> None:
    partial = folder.with_name("partial")
    shutil.rmtree(partial, ignore_errors=True)
    compressor = Compressor(quiet=True)

    def add(name: str) -> None:
        target = partial / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sources[name], target)
        if compressor.should_compress(name):
            compressor.compress(str(target))

    with ThreadPoolExecutor() as threads:
        list(threads.map(add, sources))
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)
