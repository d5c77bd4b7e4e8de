"""Carries values in and out of the exercise's modules, as JSON."""

import dataclasses
import importlib
import json
import math
from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

from pydantic import BaseModel

from . import faults, host, undo

_DEEPEST = 40


def to_json(value: object) -> str:
    return json.dumps(_plain(value, ()), ensure_ascii=False)


def resolve(name: str) -> Any:
    """The object that a dotted name such as `crew.balances` stands for."""
    path, *attributes = name.split(".")
    found = importlib.import_module(path)
    for attribute in attributes:
        path = f"{path}.{attribute}"
        is_submodule = hasattr(found, "__path__") and not hasattr(found, attribute)
        found = importlib.import_module(path) if is_submodule else getattr(found, attribute)
    return found


def seed(values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        owner_name, _, attribute = name.rpartition(".")
        owner = resolve(owner_name)
        # In place, because the learner may have written `from crew import balances`.
        match getattr(owner, attribute, None), value:
            case (dict() as current, dict()) | (set() as current, list()):
                current.clear()
                current.update(value)
            case (list() | deque() as current, list()):
                current.clear()
                current.extend(value)
            case _:
                undo.set_attribute(owner, attribute, value)


def probe(name: str) -> None:
    try:
        text = to_json(resolve(name))
    except Exception as error:
        faults.report(error, fatal=False)
        text = "null"
    host.emit("probe", text)


def _plain(value: object, parents: tuple[int, ...]) -> object:
    if isinstance(value, Enum):
        value = value.value
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return value if value.bit_length() < 10_000 else "<a huge integer>"
    if isinstance(value, float | Decimal | Fraction):
        number = float(value)
        # Strict JSON, which browsers and databases insist on, has no such numbers.
        return number if math.isfinite(number) else json.dumps(number)
    if id(value) in parents or len(parents) > _DEEPEST:
        return "..."
    return _plain_container(value, (*parents, id(value)))


def _plain_container(value: object, parents: tuple[int, ...]) -> object:
    if isinstance(value, BaseModel):
        try:
            return _plain(value.model_dump(mode="json", by_alias=True), parents)
        except ValueError:
            return _repr(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: _plain(getattr(value, field.name, None), parents) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {_key(key, parents): _plain(item, parents) for key, item in value.items()}
    if isinstance(value, list | tuple | deque):
        return [_plain(item, parents) for item in value]
    if isinstance(value, set | frozenset):
        items: list[Any] = [_plain(item, parents) for item in value]
        try:
            return sorted(items)
        except TypeError:
            return sorted(items, key=repr)
    return _repr(value)


def _key(key: object, parents: tuple[int, ...]) -> str:
    plain = _plain(key, parents)
    return plain if isinstance(plain, str) else json.dumps(plain)


def _repr(value: object) -> str:
    try:
        return repr(value)
    except Exception:
        return f"<{type(value).__name__}>"
