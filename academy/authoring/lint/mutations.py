"""Small changes to a solution, of the kinds that a learner gets wrong.

mutmut and Cosmic Ray do not fit: they run a project's tests on the host, and neither drops a statement or an `await`.
"""

import ast
import copy
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

_OTHER_OPERATOR: Mapping[type, type] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.FloorDiv,
    ast.FloorDiv: ast.Div,
}
_DROPPED = (ast.Raise, ast.Return, ast.AugAssign, ast.Delete, ast.Assert, ast.Break, ast.Continue)


@dataclass(frozen=True)
class Mutant:
    source: str
    line_number: int
    # The changed line, before and after. They name the mutant wherever the line moves.
    line: str
    becomes: str


def mutants_of(solution: str, starter: str) -> list[Mutant]:
    """One mutant for each small change to the lines that the learner must write: those that the starter lacks."""
    tree, written = ast.parse(solution), _lines_to_write(solution, starter)
    rebound = _names_bound_twice(tree)
    mutants = [
        _replace(solution, node, replacement)
        for node in _nodes(tree)
        if isinstance(node, ast.stmt | ast.expr) and node.lineno in written
        for replacement in _replacements(node, rebound)
    ]
    return list(dict.fromkeys(mutants))


def _lines_to_write(solution: str, starter: str) -> set[int]:
    before, after = ([line.strip() for line in text.split("\n")] for text in (starter, solution))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return {index + 1 for kind, _, _, start, end in changes if kind != "equal" for index in range(start, end)}


def _names_bound_twice(tree: ast.Module) -> set[str]:
    """Dropping the only assignment to a name gives a NameError, which tests nothing."""
    names: set[str] = set()
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            bound = Counter(argument.arg for argument in function.args.args)
            bound.update(n.id for n in ast.walk(function) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
            names |= {name for name, count in bound.items() if count > 1}
    return names


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Every node, less docstrings and f-strings: learners word those as they like."""
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _nodes(child)


def _replacements(node: ast.stmt | ast.expr, rebound: set[str]) -> Iterator[str]:
    if isinstance(node, (*_DROPPED, ast.Expr)):
        yield "pass"
    match node:
        case ast.Assign([target, *_]) if not isinstance(target, ast.Name | ast.Tuple) or ast.unparse(target) in rebound:
            yield "pass"
        case ast.Await(value) | ast.UnaryOp(ast.Not(), value):
            yield _code(value)
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                others = [*operators[:index], _OTHER_OPERATOR[type(operator)](), *operators[index + 1 :]]
                yield _code(_with(node, ops=others))
        case ast.BoolOp(op=sign) | ast.BinOp(op=sign) | ast.AugAssign(op=sign) if type(sign) in _OTHER_OPERATOR:
            yield _code(_with(node, op=_OTHER_OPERATOR[type(sign)]()))
        case ast.Constant(bool(truth)):
            yield repr(not truth)
        case ast.Constant(int(number) | float(number)):
            yield repr(number + 1)
        case ast.Constant(str(word)) if word.split() == [word]:  # A key or a code, and not a sentence.
            yield repr(f"x{word[1:]}" if word[0] != "x" else f"y{word[1:]}")


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _code(node: ast.AST) -> str:
    # Another operator may bind less tightly than its neighbours.
    return f"({ast.unparse(node)})" if isinstance(node, ast.BinOp | ast.BoolOp) else ast.unparse(node)


def _replace(source: str, node: ast.stmt | ast.expr, replacement: str) -> Mutant:
    lines = source.encode().split(b"\n")  # The parser counts columns in bytes.
    first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
    changed = lines[first][: node.col_offset] + replacement.encode() + lines[last][node.end_col_offset :]
    mutated = b"\n".join([*lines[:first], changed, *lines[last + 1 :]])
    return Mutant(mutated.decode(), node.lineno, lines[first].decode().strip(), changed.decode().strip())
