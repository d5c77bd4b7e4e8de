"""Changing parts of a Python file by its syntax tree, so that comments and layout stay as they were."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    node: ast.expr | ast.stmt | ast.alias
    code: str
    # What must be there for the edit to be made. Python 3.11 can misplace a name that is inside an f-string.
    was: str | None = None


def parsed(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def edited(source: str, edits: Iterable[Edit]) -> str:
    """Of two edits that overlap, only the first in the file is made."""
    # The parser counts columns in UTF-8 bytes.
    data = source.encode()
    starts = [0, *(match.end() for match in re.finditer(rb"\r\n|\r|\n", data))]
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda each: (each.node.lineno, each.node.col_offset)):
        node = edit.node
        begin = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)
        if begin >= done and (edit.was is None or data[begin:end] == edit.was.encode()):
            pieces += [data[done:begin], edit.code.encode()]
            done = end
    return b"".join([*pieces, data[done:]]).decode()
