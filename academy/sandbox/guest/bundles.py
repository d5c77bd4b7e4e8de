"""Libraries that are left out of the snapshot, and loaded only for the jobs that use them.

A bundle is NAME.bin, the bytecode of all that its rehearsal imported, and NAME.zip if it has packages of its own.
"""

import importlib
import marshal
import re
import sys
import zipimport
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any


@dataclass(frozen=True)
class Bundle:
    # A job needs the bundle if it has this role, or if one of its files holds this pattern.
    role: str = ""
    pattern: str = ""
    # Imported as soon as the bundle is loaded.
    module: str = ""
    has_packages: bool = True


BUNDLES = {
    "pytest": Bundle(role="tests", module=f"{__package__}.testing"),
    "web": Bundle("http", r"\b(jwt|oauth|starlette|fastapi|httpx2|academy_issuer)", has_packages=False),
    "fastapi": Bundle(pattern=r"\b(import|from) fastapi\b", module="fastapi"),
    "tracing": Bundle(pattern=r"\bopentelemetry\.(sdk|semconv)\b", module=f"{__package__}.tracing"),
}

_compile_source = vars(zipimport)["_compile_source"]
_compiled: dict[str, bytes] = {}
_loaded: set[str] = set()


def _compile_once(path: str, source: bytes) -> CodeType:
    if path not in _compiled:
        _compiled[path] = marshal.dumps(_compile_source(path, source))
    code: CodeType = marshal.loads(_compiled[path])
    return code


def install() -> None:
    sys.path += [f"/lib/{name}.zip" for name, bundle in BUNDLES.items() if bundle.has_packages]
    # zipimport compiles each module twice, once only to learn its file's name, so this also halves every import.
    vars(zipimport)["_compile_source"] = _compile_once


def missing_for(job: Mapping[str, Any]) -> list[str]:
    texts = {job["source"], *job["support"].values()}
    for plan in job["plans"]:
        texts.update(plan["files"].values(), ["opentelemetry.sdk"] if reads_spans(plan) else [])
    return [
        name
        for name, bundle in BUNDLES.items()
        if name not in _loaded
        and (bundle.role == job["role"] or (bundle.pattern and any(re.search(bundle.pattern, text) for text in texts)))
    ]


def reads_spans(plan: Mapping[str, Any]) -> bool:
    return any(step.get("subject") == "spans" for step in plan["steps"])


def files_of(name: str) -> list[str]:
    """What the engine must put in /lib before `load`."""
    return [f"{name}.bin", f"{name}.zip"] if BUNDLES[name].has_packages else [f"{name}.bin"]


def load(name: str) -> None:
    if saved := Path(f"/lib/{name}.bin").read_bytes():
        _compiled.update(marshal.loads(saved))
    sys.path_importer_cache.pop(f"/lib/{name}.zip", None)  # An earlier import found nothing there.
    if module := BUNDLES[name].module:
        importlib.import_module(module)
    _loaded.add(name)


def forget_bytecode() -> None:
    _compiled.clear()


def save_bytecode(name: str) -> None:
    """Save what has been compiled since the last save."""
    Path(f"/lib/{name}.bin").write_bytes(marshal.dumps(_compiled))
    forget_bytecode()
