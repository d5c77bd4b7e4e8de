import ast

import pytest

from academy.authoring.lint.mutations import mutants_of


def changes(line, starter=""):
    return [mutant.becomes for mutant in mutants_of(f"async def f(a, b):\n    {line}\n", starter)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("c = a < b", ["c = a <= b"]),
        ("c = a < b == a", ["c = a <= b == a", "c = a < b != a"]),
        ("c = a and not b", ["c = (a or not b)", "c = a and b"]),
        ("c = a * b", ["c = (a + b)"]),
        ("c = 2", ["c = 3"]),
        ("c = True", ["c = False"]),
        ("c = a['message']", ["c = a['xessage']"]),
        ("await a()", ["pass", "a()"]),
        ("raise a", ["pass"]),
        ("a -= b", ["pass", "a += b"]),
        ("a[b] = b", ["pass"]),
        ("a = b", ["pass"]),
        ("c = b", []),
        ("c = 'Any words will do.'", []),
        ("c = f'{a + b}'", []),
        ("'''Docstring'''", []),
        ("c = ('ñandú ñu', a > b)", ["c = ('ñandú ñu', a >= b)"]),
    ],
)
def test_each_kind_of_change(line, expected):
    assert changes(line) == expected


def test_lines_that_the_starter_gives_are_left_alone():
    assert changes("return a < b", starter="async def f(a, b):\n    return a < b\n") == []


def test_a_statement_of_several_lines_is_replaced_whole():
    [dropped] = mutants_of("def f(a):\n    raise a(\n        'Two words',\n    )\n    a\n", "    a\n")
    assert ast.unparse(ast.parse(dropped.source)) == "def f(a):\n    pass\n    a"
    assert (dropped.line_number, dropped.line) == (2, "raise a(")
