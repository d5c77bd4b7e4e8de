"""pytest is left out of the snapshot, to spare the other roles its weight. Its bytecode is kept in a file instead."""

import marshal
import zipimport
from pathlib import Path
from types import CodeType

_FILE = Path("/lib/pytest.bin")

_compile_source = vars(zipimport)["_compile_source"]
_compiled: dict[str, bytes] = {}


def _compile_once(path: str, source: bytes) -> CodeType:
    if path not in _compiled:
        _compiled[path] = marshal.dumps(_compile_source(path, source))
    code: CodeType = marshal.loads(_compiled[path])
    return code


def install() -> None:
    """zipimport compiles each module twice, once only to learn its file's name, so this also halves every import."""
    vars(zipimport)["_compile_source"] = _compile_once


def forget() -> None:
    _compiled.clear()


def load() -> None:
    if saved := _FILE.read_bytes():
        _compiled.update(marshal.loads(saved))


def save() -> None:
    _FILE.write_bytes(marshal.dumps(_compiled))
