"""Builds the static files that `academy serve` sends: precompressed, under an address that names their content.

The whole tree shares one digest and files keep their names, so modules and style sheets can refer to each other by
relative paths, and a browser can keep them for good without ever mixing two releases.
"""

import hashlib
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from django.contrib.staticfiles.finders import get_finders
from filelock import FileLock
from whitenoise.compress import Compressor


def ensure_assets(cache_dir: Path, progress: Callable[[str], None]) -> Path:
    """The folder of built files, whose name is their digest."""
    sources = _sources()
    digest = hashlib.sha256()
    for name, path in sorted(sources.items()):
        digest.update(name.encode() + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    folder = cache_dir / "static" / digest.hexdigest()[:12]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "build.lock"):
        if not all(_same_size(path, folder / name) for name, path in sources.items()):
            progress(f"Compressing {len(sources)} static files")
            _build(sources, folder)
    return folder


def _sources() -> dict[str, Path]:
    sources: dict[str, Path] = {}
    for finder in get_finders():
        for name, storage in finder.list([".*", "*~"]):
            sources.setdefault(Path(name).as_posix(), Path(storage.path(name)))
    return sources


def _same_size(source: Path, copy: Path) -> bool:
    return copy.is_file() and copy.stat().st_size == source.stat().st_size


def _build(sources: dict[str, Path], folder: Path) -> None:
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
