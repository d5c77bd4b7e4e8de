"""Reading the [repository] table of scenarios.toml, which makes an exercise's Download a whole project."""

import re
from collections.abc import Collection
from typing import Any

from academy.content.languages import worded
from academy.grading.records import Repository
from academy.grading.tables import Table

# No part is only dots, so that unpacking the archive writes nothing outside its folder.
_PART = re.compile(r"\.?\w[\w.-]*")


def repository_from(members: Any, support: Collection[str]) -> Repository:
    table = Table(members, "repository")
    table.allow("name", "support", "lessons")
    repository = Repository(_checked_path(table.get("name", str)), _paths(table, "support"), _paths(table, "lessons"))
    if missing := [name for name in repository.support.values() if name not in support]:
        raise ValueError(worded("`repository` names `{name}`, which is not in support/.", name=missing[0]))
    return repository


def _paths(table: Table, key: str) -> dict[str, str]:
    paths = Table(table.get(key, dict, {}), f"repository.{key}")
    return {_checked_path(path): paths.get(path, str) for path in paths.members}


def _checked_path(path: str) -> str:
    if not all(_PART.fullmatch(part) for part in path.split("/")):
        raise ValueError(worded("`{path}` cannot be a path in a repository. Write one like `dev/db.py`.", path=path))
    return path
