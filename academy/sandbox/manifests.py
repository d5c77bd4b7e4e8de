"""A folder counts as built only while it matches its manifest, which is written last."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

MANIFEST = "manifest.json"


@contextmanager
def building(directory: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `directory` if the block succeeds."""
    with tempfile.TemporaryDirectory(prefix="partial-", dir=directory.parent) as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        yield staged
        hashes = {path.name: _hash(path) for path in sorted(staged.iterdir()) if path.is_file()}
        (staged / MANIFEST).write_text(json.dumps(hashes, indent=2), encoding="utf-8")
        if directory.exists():
            shutil.move(directory, Path(scratch, "damaged"))
        staged.rename(directory)


def is_intact(directory: Path) -> bool:
    try:
        hashes = json.loads((directory / MANIFEST).read_bytes())
        if not hashes or not isinstance(hashes, dict):
            return False
        return all(_hash(directory / name) == expected for name, expected in hashes.items())
    except (OSError, ValueError):
        return False


def _hash(path: Path) -> str:
    status = path.stat()
    return _hash_of_version(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=256)
def _hash_of_version(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
