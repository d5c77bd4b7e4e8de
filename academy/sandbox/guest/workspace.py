"""Gives each plan fresh files, modules and interpreter settings."""

import ast
import asyncio
import builtins
import decimal
import linecache
import logging
import os
import random
import shutil
import sys
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from . import faults, streams, undo
from .faults import APP

_SCRATCH_FOLDERS = (APP, "/tmp", "/home/pyodide")

_urandom = os.urandom
_files: dict[str, str] = {}


@lru_cache(maxsize=64)
def _compile(path: str, source: str) -> CodeType:
    source = source.removeprefix("\ufeff")
    program = undo.rewrite(ast.parse(source, path)) if undo.may_patch(source) else source
    return compile(program, path, "exec", dont_inherit=True)


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return _compile(self.path, _files[self.path])


class _Finder:
    """Imports the plan's modules without compiling them again for each plan."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        file = f"{APP}/{name.replace('.', '/')}.py"
        return spec_from_file_location(name, file, loader=_Loader(name, file)) if file in _files else None


class Baseline:
    """The state that plans are likely to change, as it was before any of them ran."""

    def __init__(self) -> None:
        self._environment = dict(os.environ)
        self._builtins = dict(vars(builtins))
        self._path, self._finders = list(sys.path), list(sys.meta_path)
        self._recursion_limit = sys.getrecursionlimit()
        self._masked_errors = faults.MaskedErrors()

    def restore(self) -> None:
        vars(builtins).update(self._builtins)
        sys.settrace(None)
        sys.setprofile(None)
        sys.setrecursionlimit(self._recursion_limit)
        sys.path[:], sys.meta_path[:] = self._path, self._finders
        if os.environ != self._environment:
            os.environ.clear()
            os.environ.update(self._environment)
        asyncio._set_running_loop(None)
        decimal.setcontext(decimal.DefaultContext.copy())
        warnings.resetwarnings()
        for category in (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        streams.reset()
        self._restore_logging()

    def _restore_logging(self) -> None:
        """Without this, only the first plan's `logging.basicConfig` would have any effect."""
        for logger in (logging.root, *logging.root.manager.loggerDict.values()):
            if isinstance(logger, logging.Logger):
                logger.handlers, logger.filters = [], []
                logger.level, logger.propagate, logger.disabled = logging.NOTSET, True, False
        logging.root.level = logging.WARNING
        logging.getLogger("mcp").addHandler(self._masked_errors)
        logging.disable(logging.NOTSET)


def install() -> None:
    sys.path.insert(0, APP)
    sys.meta_path.insert(0, _Finder)
    sys.dont_write_bytecode = True


def set_entropy(seed: int | None) -> None:
    source = _urandom if seed is None else random.Random(seed).randbytes
    vars(os)["urandom"] = vars(random)["_urandom"] = source
    # Even with no seed, or every process would repeat the snapshot's numbers.
    random.seed(int.from_bytes(source(16)))


def lay_out(files: Mapping[str, str]) -> None:
    """Replace the last plan's files and modules with these."""
    _forget_modules()
    os.chdir("/")
    for folder in _SCRATCH_FOLDERS:
        _empty(folder)
    _files.clear()
    for name, text in files.items():
        path = f"{APP}/{name}"
        if "/" in name:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        # The plain system calls cost a fraction of what pathlib does, which shows over ten plans.
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o644)
        os.write(descriptor, text.encode(errors="replace"))
        os.close(descriptor)
        _files[path] = text
    os.chdir(APP)


def has_file(name: str) -> bool:
    return f"{APP}/{name}" in _files


def new_module(name: str, file_name: str) -> ModuleType:
    module = sys.modules[name] = sys.modules[file_name.removesuffix(".py")] = ModuleType(name)
    module.__file__ = f"{APP}/{file_name}"
    sys.argv = [file_name]
    return module


def execute(module: ModuleType) -> None:
    path = str(module.__file__)
    exec(_compile(path, _files[path]), vars(module))


def _forget_modules() -> None:
    names = {path.removeprefix(f"{APP}/").partition("/")[0].removesuffix(".py") for path in _files}
    for name in names:
        module = sys.modules.get(name)
        if module is not None and hasattr(module, "__path__"):
            for submodule in [other for other in sys.modules if other.startswith(f"{name}.")]:
                del sys.modules[submodule]
        sys.modules.pop(name, None)
    for path in _files:
        linecache.cache.pop(path, None)
    for folder in [folder for folder in sys.path_importer_cache if folder.startswith(APP)]:
        del sys.path_importer_cache[folder]


def _empty(folder: str) -> None:
    try:
        entries = list(os.scandir(folder))
    except OSError:
        Path(folder).mkdir(parents=True)
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry, ignore_errors=True)
        else:
            os.unlink(entry)  # noqa: PTH108
