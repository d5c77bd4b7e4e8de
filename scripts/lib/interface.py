"""Lists what the product offers to other programs, a line for each name. A later release must offer every line."""

import importlib
import inspect
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import django
from django.core.management import get_commands, load_command_class
from django.template import Engine
from django.urls import URLPattern, URLResolver, get_resolver

import academy

_PUBLIC_MODULES = [f"academy.grading.{name}" for name in ("case", "jsonish", "patterns", "readings")]
_PUBLIC_NAMES = [
    "academy.cli.main",
    "academy.learn.caching.middleware.reusable",
    "academy.learn.tabs.same_learner",
    "academy.progress.summaries.keeping.summarised",
    "academy.reports.exports.page_or_export",
    "academy.reports.tables.Column",
    "academy.reports.tables.Table",
]
_VARIABLE = re.compile(r'"(ACADEMY_[A-Z_]+|DATABASE_URL|REDIS_URL)"')


def _routes(patterns: Iterable[URLPattern | URLResolver], prefix: str = "/") -> Iterator[str]:
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, f"{prefix}{each.pattern}")
        elif not prefix.startswith("/admin/"):
            yield f"route {prefix}{each.pattern} {each.name}"


def _commands() -> Iterator[str]:
    for name, app in get_commands().items():
        if app.startswith("academy."):
            for action in load_command_class(app, name).create_parser("academy", name)._actions:
                yield from (f"command {name} {flag}" for flag in action.option_strings or [action.dest])


def _settings() -> Iterator[str]:
    yield from (f"setting {name}" for name in dir(importlib.import_module("academy.site.settings")) if name.isupper())
    for path in Path(academy.__file__).parent.rglob("*.py"):
        yield from (f"variable {name}" for name in _VARIABLE.findall(path.read_text("utf-8")))


def _template_tags() -> Iterator[str]:
    for name, path in Engine.get_default().libraries.items():
        if path.startswith("academy."):
            library = importlib.import_module(path).register
            yield from (f"tag {name} {tag}" for tag in [*library.tags, *library.filters])


def _members(path: str, member: object) -> Iterator[str]:
    yield f"python {path}"
    if inspect.isfunction(member):
        yield from (f"python {path}({name})" for name in inspect.signature(member).parameters)
    elif inspect.isclass(member):
        for name in {*dir(member), *getattr(member, "__dataclass_fields__", ())}:
            if not name.startswith("_"):
                yield from _members(f"{path}.{name}", getattr(member, name, None))


def _python() -> Iterator[str]:
    for module in _PUBLIC_MODULES:
        for name, member in vars(importlib.import_module(module)).items():
            if not name.startswith("_") and getattr(member, "__module__", None) == module:
                yield from _members(f"{module}.{name}", member)
    for module, _, name in (path.rpartition(".") for path in _PUBLIC_NAMES):
        yield from _members(f"{module}.{name}", getattr(importlib.import_module(module), name))


def offered() -> set[str]:
    return {*_routes(get_resolver().url_patterns), *_commands(), *_settings(), *_template_tags(), *_python()}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "academy.site.settings"
    django.setup()
    print(*sorted(offered()), sep="\n")
