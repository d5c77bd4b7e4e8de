"""Where checks run code, and how they avoid running it twice."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import academy
from academy.authoring.atomic_files import write_atomically
from academy.content.folders import digest_of
from academy.sandbox.scheduler import Scheduler

_UNUSED_FOR_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Runner:
    # Called only when something must run, so that a check of unchanged lessons starts no process.
    pool: Callable[[], Scheduler]
    # Where to keep sound results for later checks.
    cache_dir: Path | None = None
    _results: dict[str, Any] = field(default_factory=dict)

    def recall(self, inputs: object) -> Any:
        """What was remembered for these inputs, with this runtime and grader, or None."""
        key = digest_of([_code_digest(), inputs])
        if key not in self._results and self.cache_dir:
            with suppress(OSError, ValueError):
                path = self.cache_dir / "checks" / key
                self._results[key] = json.loads(path.read_bytes())
                path.touch()
        return self._results.get(key)

    def remember(self, inputs: object, result: object) -> None:
        key = digest_of([_code_digest(), inputs])
        self._results[key] = result
        if self.cache_dir:
            with suppress(OSError):  # The cache may be read-only, which costs only time.
                (self.cache_dir / "checks").mkdir(parents=True, exist_ok=True)
                write_atomically(self.cache_dir / "checks" / key, json.dumps(result).encode())

    def sweep(self) -> None:
        """Forget what no check has asked for in a month."""
        with suppress(OSError):
            for path in (self.cache_dir / "checks").iterdir() if self.cache_dir else ():
                if time.time() - path.stat().st_mtime > _UNUSED_FOR_SECONDS:
                    path.unlink()


@cache
def _code_digest() -> str:
    """The sandbox package holds all that the runtime is built from, its pins included."""
    root = Path(academy.__file__).parent
    digest = hashlib.sha256()
    for package in ("sandbox", "grading", "authoring/lint"):
        for path in sorted((root / package).rglob("*.*")):
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()
