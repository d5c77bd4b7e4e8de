"""`check_lessons --mutants`, on the real SDK."""

import pytest
from django.core.management import CommandError

from academy.authoring.lint.runner import Runner
from academy.authoring.lint.strictness import prove_strict
from academy.content.library import Library
from academy.grading.exercise import load_exercise
from academy.grading.service import check
from tests.content.support import source, write

SOLUTION = "def is_adult(age):\n    return age >= 18\n"
SCENARIOS = """\
role = "script"

[[scenario]]
id = "ages"
title = "Ages"
expects = "True from 18."
why = "That is the rule."
values.case = {{ visible = {{ age = 40, adult = true }}, {rule} }}

[[scenario.step]]
invoke = "is_adult"
args = ["{{case.age}}"]
value = "{{case.adult}}"
"""
EDGES = "[{ age = 17, adult = false }, { age = 30, adult = true }, { age = 18, adult = true }]"
NO_EDGE = "each = [{ age = 3, adult = false }, { age = 19, adult = true }]"
HARMLESS = '[[harmless]]\nline = "return age >= 18"\nbecomes = "return age {}"\nwhy = "Nobody is 18."\n'


@pytest.fixture
def exercise(tmp_path):
    def make(rule, **others):
        files = {
            "en.md": source("Words."),
            "starter.py": "def is_adult(age):\n    return None\n",
            "solution.py": SOLUTION,
            "scenarios.toml": SCENARIOS.format(rule=rule),
        }
        write(tmp_path / "course/en.md", "---\nid: course\ntitle: Course\n---\n")
        for name, text in (files | others).items():
            write(tmp_path / "course/01-a" / name, text)
        return Library(tmp_path).lessons[0].exercise

    return make


def messages(problems):
    return [f"{problem.file.name}:{problem.line} {problem.message}" for problem in problems]


def test_every_check_tries_each_listed_case(exercise, pool):
    loaded = load_exercise(exercise(f"each = {EDGES}"))
    assert not any(check(loaded, SOLUTION.replace(">=", ">"), pool=pool, seed=seed).passed for seed in range(6))


def test_a_strict_exercise_is_proved_once_and_again_when_it_changes(exercise, runner):
    assert prove_strict(exercise(f"each = {EDGES}"), runner) == []
    assert prove_strict(exercise(f"each = {EDGES}"), Runner(lambda: pytest.fail("It ran again."))) == []
    assert prove_strict(exercise(NO_EDGE), runner) != []


def test_a_mutant_that_passes_is_reported_at_its_line_until_it_is_explained(exercise, runner):
    first, second = messages(prove_strict(exercise(NO_EDGE), runner))
    assert first.startswith("solution.py:2 With `return age > 18` here, the solution still passes.")
    assert second.startswith("solution.py:2 With `return age >= 19`")
    explained = {"mutants.toml": HARMLESS.format("> 18") + HARMLESS.format(">= 19")}
    assert prove_strict(exercise(NO_EDGE, **explained), runner) == []


def test_a_verdict_that_depends_on_the_draw_is_reported(exercise, runner):
    wrong = {"wrong/strict.py": "# fails: ages\n# en: No.\n# es: No.\n" + SOLUTION.replace(">=", ">")}
    found = messages(prove_strict(exercise(f"one_of = {EDGES}", **wrong), runner))
    assert found[0].startswith("strict.py:1 `ages` lets this wrong answer through for some of the values drawn.")


def test_a_solution_that_fails_some_draws_is_reported_alone(exercise, runner):
    files = exercise(f"one_of = {EDGES}", **{"solution.py": SOLUTION.replace(">=", ">")})
    [found] = messages(prove_strict(files, runner))
    assert "The solution fails `ages` for some of the values drawn." in found


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        (HARMLESS.format("> 18"), "is now caught"),
        (HARMLESS.format("> 18").replace("Nobody is 18.", " "), "empty `why`"),
        ("[[harmless]]\nline = ", "not valid TOML"),
    ],
)
def test_a_stale_or_broken_list_is_reported(exercise, runner, listed, expected):
    [found] = messages(prove_strict(exercise(f"each = {EDGES}", **{"mutants.toml": listed}), runner))
    assert found.startswith("mutants.toml:")
    assert expected in found


@pytest.mark.slow
def test_the_command_fails_on_a_mutant_only_when_asked(exercise, command, tmp_path):
    exercise(NO_EDGE)
    assert command("check_lessons", tmp_path)[0] == 0
    status, output, _ = command("check_lessons", tmp_path, "--mutants")
    assert status == 1
    assert "solution.py:2: error: With `return age > 18`" in output


def test_mutants_cannot_be_tried_without_running(command):
    with pytest.raises(CommandError, match="Leave out --no-run"):
        command("check_lessons", "--mutants", "--no-run")
