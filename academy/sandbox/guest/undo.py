"""Takes back what a plan's code changed in libraries, which stay loaded for later plans and, in a browser, later jobs.

Comparing every module and class would cost more than most plans do. Instead, the exercise's files are compiled so that
each assignment to an attribute first notes the old value.
"""

import ast
import atexit
import builtins
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from opentelemetry import propagate

# Most files assign to no attribute but their own, and are spared the rewriting.
_MAY_PATCH = re.compile(
    r"(?<!\bself)\.\w+ *(?::[^=\n]{1,80}|[-+*/|&]*)=(?!=)|^ *[\w.]{1,80}\.\w+,|\b(?:del|setattr|delattr)\b", re.M
)
# OpenTelemetry lets each of these be set only once in a process.
_PROVIDERS = (
    ("opentelemetry.trace", "TRACER"),
    ("opentelemetry.metrics._internal", "METER"),
    ("opentelemetry.logs._internal", "LOGGER"),
)
_PROPAGATOR = propagate.get_global_textmap()
_ABSENT = object()

_originals: dict[tuple[int, str], tuple[Any, Any]] = {}
_modules: dict[str, Any] | None = None


def install() -> None:
    vars(builtins).update(__noted__=note, __noted_setattr__=set_attribute, __noted_delattr__=_delete_attribute)


def may_patch(source: str) -> bool:
    return _MAY_PATCH.search(source) is not None


def rewrite(tree: ast.Module) -> ast.Module:
    """`owner.name = value` becomes `__noted__(owner, "name").name = value`."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            if not (isinstance(node.value, ast.Name) and node.value.id == "self"):
                call = ast.Call(ast.Name("__noted__", ast.Load()), [node.value, ast.Constant(node.attr)], [])
                node.value = ast.fix_missing_locations(ast.copy_location(call, node.value))
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in ("setattr", "delattr"):
            node.func.id = f"__noted_{node.func.id}__"
    return tree


def note(owner: Any, name: str) -> Any:
    if isinstance(owner, ModuleType | type | FunctionType):
        # A function's `__defaults__` and a class's `__name__` are not in its dict.
        original = vars(owner).get(name, getattr(owner, name, _ABSENT) if hasattr(type(owner), name) else _ABSENT)
        is_inherited = isinstance(owner, type) and name not in vars(owner) and callable(original)
        _originals.setdefault((id(owner), name), (owner, _ABSENT if is_inherited else original))
    return owner


def set_attribute(owner: Any, name: str, value: Any, /) -> None:
    setattr(note(owner, name), name, value)


def _delete_attribute(owner: Any, name: str, /) -> None:
    delattr(note(owner, name), name)


def begin_plan(sources: Iterable[str]) -> None:
    global _modules
    _modules = dict(sys.modules) if any("modules" in source or "alias_httpx" in source for source in sources) else None


def end_plan() -> None:
    if mock := sys.modules.get("unittest.mock"):
        with suppress(Exception):
            mock.patch.stopall()
    while _originals:
        (_, name), (owner, original) = _originals.popitem()
        with suppress(Exception):
            delattr(owner, name) if original is _ABSENT else setattr(owner, name, original)
    if _modules is not None:
        for name in sys.modules.keys() - _modules.keys():
            if getattr(getattr(sys.modules[name], "__spec__", None), "name", None) != name:
                del sys.modules[name]
        sys.modules.update(_modules)
    atexit._clear()
    _reset_opentelemetry()
    if signing := sys.modules.get("jwt.api_jws"):
        signing._jws_global_obj.__init__()  # Forgets `register_algorithm`.


def _reset_opentelemetry() -> None:
    for module_name, kind in _PROVIDERS:
        members = vars(sys.modules[module_name]) if module_name in sys.modules else {}
        if members.get(f"_{kind}_PROVIDER") is not None:
            members[f"_{kind}_PROVIDER"] = None
            for name in (f"_{kind}_PROVIDER_SET_ONCE", f"_PROXY_{kind}_PROVIDER"):
                members[name] = type(members[name])()
    vars(sys.modules["mcp.shared._otel"])["_tracer"]._real_tracer = None
    propagate.set_global_textmap(_PROPAGATOR)
