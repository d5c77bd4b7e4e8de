"""The values of a declarative scenario: drawn afresh for each variant, and put into its steps."""

import ast
import operator
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from academy.content.languages import worded
from academy.grading.case import Case
from academy.grading.jsonish import is_number, leaves
from academy.grading.messages import PLACEHOLDER
from academy.grading.tables import Table

_ARITHMETIC: Mapping[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
# Keeps formulas that feed one another from growing numbers without bound.
_LARGEST = 1e15
# And the same for text and lists, which can double at each mention.
_MOST_CHARACTERS = 200_000


def draw(case: Case, declared: Mapping[str, Any]) -> dict[str, Any]:
    """Each value by its name, and each member of a table as `name.member`."""
    values: dict[str, Any] = {"null": None}
    for name, rule in declared.items():
        value = values[name] = _draw_one(case, Table(substitute(rule, values), f"values.{name}"), values)
        if isinstance(value, dict):
            values |= {f"{name}.{key}": member for key, member in value.items()}
    return values


def _draw_one(case: Case, rule: Table, earlier: Mapping[str, Any]) -> Any:
    rule.allow("visible", "between", "decimals", "each", "one_of", "word", "formula")
    if "formula" in rule:
        return round(_calculate(ast.parse(rule.get("formula", str), mode="eval").body, earlier), 9)
    visible = rule.get("visible", object)
    if "between" in rule:
        low, high = rule.get("between", list)
        return case.number(visible, low, high, decimals=min(rule.get("decimals", int, 0), 9))
    if "each" in rule:
        return case.each(visible, rule.get("each", list))
    if "one_of" in rule:
        return case.pick(visible, rule.get("one_of", list))
    return case.word(visible) if rule.get("word", bool, False) else visible


def _calculate(node: ast.expr, values: Mapping[str, Any]) -> float:
    """Only arithmetic: this file is edited in a browser, so it must not be able to run anything."""
    match node:
        case ast.Constant(value) if is_number(value):
            return value
        case ast.Name() | ast.Attribute() if is_number(named := values.get(ast.unparse(node))):
            return named
        case ast.UnaryOp(ast.USub(), operand):
            return -_calculate(operand, values)
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            result = _ARITHMETIC[type(sign)](_calculate(left, values), _calculate(right, values))
            if abs(result) < _LARGEST:
                return result
    raise ValueError(
        worded("A formula cannot use `{code}`. Use + - * / // % on numbers and earlier values.", code=ast.unparse(node))
    )


def substitute(template: Any, values: Mapping[str, Any]) -> Any:
    """A string that is one placeholder becomes the value itself. Braces around an unknown name are left alone."""
    mentions = Counter(name for leaf in leaves(template) for name in PLACEHOLDER.findall(str(leaf)))
    if sum(count * len(str(values.get(name, ""))) for name, count in mentions.items()) > _MOST_CHARACTERS:
        raise ValueError(
            worded("Its values would fill in more than {limit:,} characters. Use shorter ones.", limit=_MOST_CHARACTERS)
        )
    return _filled(template, values)


def _filled(template: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(template, dict):
        return {str(_filled(key, values)): _filled(member, values) for key, member in template.items()}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if (whole := PLACEHOLDER.fullmatch(template)) and whole[1] in values:
        return values[whole[1]]
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), template)
