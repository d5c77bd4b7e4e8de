"""Imports run one way, as docs/architecture.md draws them."""

import ast
from pathlib import Path

import pytest

import academy

DOMAIN = ("content", "sandbox", "grading", "authoring", "accounts", "progress", "tutor")
PAGES = ("learn", "studio", "reports")


def imported_by(package):
    for file in (Path(academy.__file__).parent / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield node.module or ""
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("package", DOMAIN + PAGES)
def test_a_package_imports_only_those_before_it(package):
    earlier = DOMAIN[: DOMAIN.index(package)] if package in DOMAIN else DOMAIN

    used = {name.split(".")[1] for name in imported_by(package) if name.startswith("academy.")}

    assert used <= {"site", package, *earlier}


def test_the_sandbox_knows_nothing_of_django_or_of_lessons():
    foreign = ("django", "academy.site", "academy.content")

    assert not [name for name in imported_by("sandbox") if name.startswith(foreign)]
