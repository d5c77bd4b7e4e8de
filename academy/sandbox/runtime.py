"""Builds the runtime: Pyodide, the SDK, and a snapshot of an interpreter that has already imported it."""

import gzip
import hashlib
import io
import json
import shutil
import subprocess
import time
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from filelock import FileLock, Timeout

from academy.sandbox import downloads
from academy.sandbox.deno import deno_executable, script_command, script_environment
from academy.sandbox.errors import RuntimeBuildError
from academy.sandbox.limits import DEFAULT_LIMITS
from academy.sandbox.manifests import MANIFEST, building, is_intact
from academy.sandbox.patches import patch_loader

Progress = Callable[[str], None]

_PACKAGE = Path(__file__).parent
# Raise this when the same sources must give a different runtime.
_LAYOUT = 1
_DOWNLOADS: tuple[tuple[str, str, Callable[[Path], None]], ...] = (
    ("Pyodide", "deno.lock", downloads.fetch_pyodide),
    ("the MCP SDK", "sdk.txt", downloads.fetch_sdk),
    ("pytest", "pytest.txt", partial(downloads.fetch_bundle, "pytest")),
    ("FastAPI", "fastapi.txt", partial(downloads.fetch_bundle, "fastapi")),
    ("OpenTelemetry", "tracing.txt", partial(downloads.fetch_bundle, "tracing")),
)
_LOADED_AT_START = (
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pydantic_core.wasm",
    "sdk.zip",
    "snapshot.bin",
    "addresses.bin",
)
_BROWSER_FILES = (
    *("worker.mjs", "interpreter.mjs", "runner.mjs", "settings.json", "pyodide.mjs", "pyodide.asm.mjs"),
    *_LOADED_AT_START,
    *("pytest.zip", "pytest.bin", "web.bin", "fastapi.zip", "fastapi.bin", "tracing.zip", "tracing.bin"),
)
_UNUSED_FOR_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Runtime:
    directory: Path
    # A hash of all that the runtime is made from. Files of two builds with the same digest can be mixed.
    digest: str

    @property
    def browser_files(self) -> Mapping[str, Path]:
        """What a browser may fetch, by name. Each file has a twin beside it whose name adds ".gz"."""
        return {name: self.directory / name for name in _BROWSER_FILES}

    def mark_used(self) -> None:
        """Keep another version of the product that shares the cache from sweeping this runtime away."""
        _mark_used(self.directory)


def find_runtime(cache_dir: Path) -> Runtime | None:
    """The runtime, if it is built and undamaged."""
    runtime = _runtime_in(cache_dir)
    return runtime if is_intact(runtime.directory) else None


def ensure_runtime(cache_dir: Path, progress: Progress = lambda message: None) -> Runtime:
    """Build whatever is missing or damaged. Needs the network only for parts that were never downloaded."""
    runtime = _runtime_in(cache_dir)
    if is_intact(runtime.directory):
        return runtime
    root = runtime.directory.parent
    try:
        root.mkdir(parents=True, exist_ok=True)
        with _lock(root, progress):
            if not is_intact(runtime.directory):
                _build(runtime, progress)
                _sweep(root)
    except OSError as error:
        raise RuntimeBuildError(f"Could not build the sandbox runtime in {root}: {error}") from error
    return runtime


def _runtime_in(cache_dir: Path) -> Runtime:
    digest = _recipe_digest()
    return Runtime(Path(cache_dir).resolve() / "sandbox" / f"runtime-{digest}", digest)


@cache
def _sources() -> dict[str, bytes]:
    paths = [*_PACKAGE.glob("engine/*.mjs"), *_PACKAGE.glob("guest/*.py"), *_PACKAGE.glob("pins/*.*")]
    paths.append(_PACKAGE / "patches.py")
    return dict(sorted((path.relative_to(_PACKAGE).as_posix(), path.read_bytes()) for path in paths))


@cache
def _recipe_digest() -> str:
    return _digest(repr((_LAYOUT, DEFAULT_LIMITS.output_caps(), _sources())).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _lock(root: Path, progress: Progress) -> FileLock:
    lock = FileLock(root / "build.lock")
    try:
        with lock.acquire(blocking=False):
            pass
    except Timeout:
        progress("Waiting for another process that is building the sandbox runtime")
    return lock


def _build(runtime: Runtime, progress: Progress) -> None:
    parts = [_ensure_download(runtime.directory.parent, *download, progress) for download in _DOWNLOADS]
    with building(runtime.directory) as staged:
        for part in parts:
            shutil.copytree(part, staged, dirs_exist_ok=True, ignore=shutil.ignore_patterns(MANIFEST))
        _write_sources(staged)
        progress("Importing the SDK and saving a snapshot of it")
        _make_snapshot(staged)
        sizes = {name: (staged / name).stat().st_size for name in _LOADED_AT_START}
        (staged / "settings.json").write_text(json.dumps({"caps": DEFAULT_LIMITS.output_caps(), "sizes": sizes}))
        progress("Compressing the runtime for browsers")
        for name in _BROWSER_FILES:
            (staged / f"{name}.gz").write_bytes(gzip.compress((staged / name).read_bytes(), 6, mtime=0))


def _ensure_download(root: Path, what: str, pins: str, fetch: Callable[[Path], None], progress: Progress) -> Path:
    directory = root / f"download-{_digest(_sources()[f'pins/{pins}'])}"
    if not is_intact(directory):
        progress(f"Downloading {what}")
        with building(directory) as staged:
            fetch(staged)
    _mark_used(directory)
    return directory


def _write_sources(staged: Path) -> None:
    with zipfile.ZipFile(staged / "sdk.zip", "a") as archive:
        for name, content in _sources().items():
            folder, _, file_name = name.partition("/")
            if folder == "engine":
                (staged / file_name).write_bytes(content)
            elif folder == "guest":
                archive.writestr(zipfile.ZipInfo(f"_guest/{file_name}"), content, zipfile.ZIP_DEFLATED)


def _make_snapshot(staged: Path) -> None:
    """The results come back on standard output, so that Deno never needs permission to write."""
    patch_loader(staged / "pyodide.asm.mjs")
    command = script_command(deno_executable(), "snapshot.mjs")
    made = subprocess.run(command, cwd=staged, env=script_environment(staged), input=b"", capture_output=True)
    if made.returncode:
        reason = made.stderr.decode(errors="replace")[-4000:]
        raise RuntimeBuildError(f"Could not make the sandbox's snapshot.\n{reason}")
    results = io.BytesIO(made.stdout)
    for name, size in json.loads(results.readline()).items():
        (staged / name).write_bytes(results.read(size))
    shutil.rmtree(staged / "code-cache", ignore_errors=True)


def _mark_used(directory: Path) -> None:
    with suppress(OSError):  # The cache may be read-only.
        if directory.is_dir():
            directory.touch()


def _sweep(root: Path) -> None:
    """Remove what interrupted builds left behind, and what nothing has used for a month. Needs the lock."""
    for path in root.iterdir():
        abandoned = path.name.startswith("partial-") or time.time() - path.stat().st_mtime > _UNUSED_FOR_SECONDS
        if path.is_dir() and abandoned:
            shutil.rmtree(path, ignore_errors=True)
