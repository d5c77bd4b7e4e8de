"""Imports run one way, as docs/architecture.md draws them."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import academy

ROOT = Path(academy.__file__).parent
DOMAIN = ("site", "content", "sandbox", "grading", "checkup", "authoring", "accounts", "progress", "tutor")
PAGES = ("learn", "studio", "reports", "classroom", "mcp_server")

MAY_IMPORT = {
    **{package: DOMAIN[:position] for position, package in enumerate(DOMAIN)},
    "sandbox": (),
    "learn": DOMAIN,
    "studio": DOMAIN,
    "reports": DOMAIN,
    "classroom": (*DOMAIN, "reports"),
    "mcp_server": (*DOMAIN, "learn"),
    "ops": (*DOMAIN, *PAGES),
    "cli": (*DOMAIN, *PAGES, "ops"),
}


def imports_in(source, package):
    """The full dotted name of everything that a module of this package imports."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def layer_of(file):
    return file.relative_to(ROOT).parts[0].removesuffix(".py")


def imports_of(layer):
    for file in ROOT.rglob("*.py"):
        if layer_of(file) == layer:
            package = ".".join(file.parent.relative_to(ROOT.parent).parts)
            for name in imports_in(file.read_text("utf-8"), package):
                yield str(file.relative_to(ROOT)), name


def test_every_package_has_its_place():
    assert {layer_of(file) for file in ROOT.rglob("*.py")} - {"__init__"} == set(MAY_IMPORT)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_package_imports_only_those_below_it(layer):
    allowed = {layer, *MAY_IMPORT[layer]}
    ours = [(file, name) for file, name in imports_of(layer) if name.startswith("academy.")]

    assert [(file, name) for file, name in ours if name.split(".")[1] not in allowed] == []


def test_the_sandbox_knows_nothing_of_django():
    assert [(file, name) for file, name in imports_of("sandbox") if name.startswith("django")] == []


@pytest.mark.parametrize(
    "source",
    [
        "import academy.ops",
        "from academy import ops",
        "from ... import ops",
        "from ...ops.health import healthz",
        "def later():\n    from academy.ops import health",
    ],
)
def test_every_spelling_of_an_import_is_seen(source):
    [name] = imports_in(source, "academy.site.settings")

    assert name.split(".")[:2] == ["academy", "ops"]
