"""Atomic writes to a published folder, and recovery from a crash during one."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from django.utils.translation import gettext as _

from academy.authoring.atomic_files import write_atomically
from academy.content.library import Library
from academy.studio.errors import StudioError
from academy.studio.filenames import HOST_CODE, require_writable
from academy.studio.workspace import locked

# The library ignores names that begin with a dot.
_STAGED, _RETIRED = ".studio-new.", ".studio-old."


def replace_lesson(directory: Path, changes: Mapping[str, bytes | None]) -> None:
    """Build the new folder beside the old one, and swap them. Call it inside `library.changing()`."""
    directory = directory.resolve()
    staged, retired = (directory.with_name(prefix + directory.name) for prefix in (_STAGED, _RETIRED))
    # After a crash, the retired folder may be the only copy of the lesson.
    _bring_back(retired)
    shutil.rmtree(staged, ignore_errors=True)
    try:
        if directory.exists():
            shutil.copytree(directory, staged, symlinks=True, copy_function=_link_or_copy)
        staged.mkdir(exist_ok=True)
        for name in sorted(changes, key=lambda name: changes[name] is not None):
            _change(staged, name, changes[name])
        if (directory / HOST_CODE).is_symlink() and _host_code(staged) != _host_code(directory):
            require_writable(HOST_CODE)
        if directory.exists():
            directory.rename(retired)
        staged.rename(directory)
    finally:
        _bring_back(retired)
        shutil.rmtree(staged, ignore_errors=True)


def replace_pages(directory: Path, changes: Mapping[str, bytes | None]) -> None:
    """For a folder that cannot be swapped, because it holds lessons. Call it inside `library.changing()`."""
    before = {name: (directory / name).read_bytes() if (directory / name).exists() else None for name in changes}
    try:
        for name, content in changes.items():
            _change(directory, name, content)
    except OSError:
        for name, content in before.items():
            with suppress(OSError):
                _change(directory, name, content)
        raise


def recover(library: Library) -> None:
    """Put back any lesson whose swap was cut short by a crash. Its draft is still there."""
    for retired in [path for root in library.roots for path in root.glob(f"*/{_RETIRED}*")]:
        with locked(), library.changing():
            _bring_back(retired)


def _change(folder: Path, name: str, content: bytes | None) -> None:
    require_writable(name)
    path = folder / name
    parents = [folder / parent for parent in Path(name).parents[:-1]]
    if any(parent.is_symlink() for parent in parents):
        raise StudioError(_("%(name)s is in a linked folder, so the studio cannot change it.") % {"name": name})
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        return
    path.unlink(missing_ok=True)
    for parent in parents:
        with suppress(OSError):  # It still holds something.
            parent.rmdir()


def _bring_back(retired: Path) -> None:
    directory = retired.with_name(retired.name.removeprefix(_RETIRED))
    if retired.exists() and not directory.exists():
        retired.rename(directory)
    shutil.rmtree(retired, ignore_errors=True)


def _host_code(folder: Path) -> bytes | None:
    return (folder / HOST_CODE).read_bytes() if (folder / HOST_CODE).is_file() else None


def _link_or_copy(source: str, target: str) -> None:
    """A link keeps an unchanged file the very same file, with its owner and its times."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
