"""The solution passes, and what should fail does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from django.utils.translation import gettext_lazy as _

from academy.authoring.lint.runner import Runner
from academy.content.languages import lazy_words, worded
from academy.content.records import ExerciseFiles, Problem, Words
from academy.grading.exercise import Exercise, ExerciseError, load_exercise, problems_without_running
from academy.grading.messages import join
from academy.grading.service import check
from academy.grading.verdict import ScenarioResult, Verdict
from academy.sandbox.errors import SandboxUnavailableError

Proof = Callable[[Runner], list[Problem]]

# Grading refuses a blank file unread, which would prove nothing about the scenarios.
_EMPTY_PROGRAM = "pass\n"


@dataclass(frozen=True)
class _Program:
    file_name: str
    source: str
    # What is wrong with its verdict, or nothing.
    judge: Callable[[Verdict], Words]
    # One for each draw of hidden values. They are fixed, so that a check gives the same answer each time.
    seeds: tuple[int, ...] = (1,)


def plan_exercise(files: ExerciseFiles, *, run: bool) -> tuple[list[Problem], list[Proof]]:
    """What can be seen without the sandbox, and the proofs that need it."""
    if not run:
        return list(problems_without_running(files)), []
    try:
        exercise = load_exercise(files)
    except ExerciseError as error:
        return list(error.problems), []
    return list(exercise.warnings), [partial(_prove, exercise, program) for program in _programs(exercise)]


def _programs(exercise: Exercise) -> Iterator[_Program]:
    yield _Program("solution.py", exercise.files.solution, partial(_judge_solution, exercise), seeds=(1, 2))
    yield _Program("starter.py", exercise.files.starter, partial(_judge_starter, exercise.starter_fails))
    yield _Program("scenarios.toml", _EMPTY_PROGRAM, _judge_empty)
    for wrong in exercise.wrong_answers:
        yield _Program(f"wrong/{wrong.name}", wrong.source, partial(_judge_wrong, wrong.fails))


def _prove(exercise: Exercise, program: _Program, runner: Runner) -> list[Problem]:
    files = exercise.files
    # Only what this verdict depends on, so that adding a wrong answer does not run the others again.
    grading = [files.scenarios_toml, files.scenarios_py, dict(files.support), dict(files.servers)]
    inputs = [grading, program.file_name, program.source]
    if runner.recall(inputs):
        return []
    for seed in program.seeds:
        verdict = check(exercise, program.source, pool=runner.pool(), seed=seed)
        if problem := _problem_in(verdict, exercise, program):
            return [problem]
    runner.remember(inputs, True)
    return []


def _problem_in(verdict: Verdict, exercise: Exercise, program: _Program) -> Problem | None:
    directory = exercise.files.directory
    if verdict.status == "unavailable":
        raise SandboxUnavailableError(f"{directory / program.file_name} could not be run.")
    if unforeseen := next((result for result in verdict.scenarios if result.code == "unforeseen"), None):
        subject = _("an empty file") if program.source is _EMPTY_PROGRAM else program.file_name
        message = worded(
            "The scenario `{id}` crashed while judging {subject}. Mend it; the log has the traceback.",
            id=unforeseen.id,
            subject=subject,
        )
        return Problem(directory / "scenarios.toml", _line_of(unforeseen, exercise), message)
    if message := program.judge(verdict):
        file_name, line = _place_of(verdict, exercise, program)
        return Problem(directory / file_name, line, message)
    return None


def _place_of(verdict: Verdict, exercise: Exercise, program: _Program) -> tuple[str, int]:
    """The file and line that an author should look at first."""
    failed = _first_failure(verdict)
    if program.file_name == "solution.py" and failed:
        line = (failed.fault and failed.fault.line) or _line_of_called_function(failed, program.source)
        return (program.file_name, line) if line else ("scenarios.toml", _line_of(failed, exercise))
    return program.file_name, (verdict.fault and verdict.fault.line) or 1


def _line_of_called_function(failed: ScenarioResult, source: str) -> int | None:
    """Where the function is defined that the feedback names, or else the one that the scenario called last."""
    for words in (failed.message.en, *(exchange.summary for exchange in reversed(failed.wire))):
        for name in re.findall(r"(\w+)\(", words):
            if found := re.search(rf"^[ \t]*(?:async +)?def {name}\b", source, re.MULTILINE):
                return source.count("\n", 0, found.start()) + 1
    return None


def _line_of(result: ScenarioResult, exercise: Exercise) -> int:
    return next(scenario.line for scenario in exercise.scenarios if scenario.id == result.id)


def _first_failure(verdict: Verdict) -> ScenarioResult | None:
    return next((result for result in verdict.scenarios if result.status == "failed"), None)


def _judge_solution(exercise: Exercise, verdict: Verdict) -> Words:
    failed = _first_failure(verdict)
    if failed is None:
        return "" if verdict.passed else worded("The solution does not run. {fault}", fault=_fault(verdict))
    if failed.hidden:
        lead = worded("The solution fails a hidden variant of `{id}`.", id=failed.id)
    elif failed.required:
        lead = worded("The solution fails the scenario `{id}`.", id=failed.id)
    else:
        lead = worded("The solution fails the stretch goal `{id}`.", id=failed.id)
    return worded(
        "{lead} {cause} Mend the solution, or the scenario on line {line} of scenarios.toml.",
        lead=lead,
        cause=_cause(failed),
        line=_line_of(failed, exercise),
    )


def _judge_starter(scenario_id: str, verdict: Verdict) -> Words:
    if verdict.passed:
        return _("The starter already passes. Take out what the learner should write, or add a scenario that it fails.")
    if not any(result.status == "failed" for result in verdict.scenarios):
        return worded("The starter does not run. {fault}", fault=_fault(verdict))
    if scenario_id and not _fails(scenario_id, verdict):
        return worded(
            "The starter does not fail `{scenario_id}`. {failures} Mend it, or change `starter_fails`.",
            scenario_id=scenario_id,
            failures=_failures(verdict),
        )
    return ""


def _judge_empty(verdict: Verdict) -> Words:
    return _("An empty file passes. Add a scenario that needs the learner's code.") if verdict.passed else ""


def _judge_wrong(scenario_id: str, verdict: Verdict) -> Words:
    if all(result.status == "not_run" for result in verdict.scenarios):
        return worded("This wrong answer does not run. {fault}", fault=_fault(verdict))
    if not _fails(scenario_id, verdict):
        fix = _("Make that scenario catch it, or name another after `# fails:`.")
        return worded(
            "This wrong answer does not fail `{scenario_id}`. {failures} {fix}",
            scenario_id=scenario_id,
            failures=_failures(verdict),
            fix=fix,
        )
    return ""


def _fails(scenario_id: str, verdict: Verdict) -> bool:
    return any(result.id == scenario_id and result.status == "failed" for result in verdict.scenarios)


def _failures(verdict: Verdict) -> Words:
    names = ", ".join(f"`{result.id}`" for result in verdict.scenarios if result.status == "failed")
    return worded("It fails {names}.", names=names) if names else _("It fails nothing.")


def _cause(result: ScenarioResult) -> Words:
    parts = dict.fromkeys([result.message, *([result.fault.message] if result.fault else [])])
    return lazy_words(join(*parts))


def _fault(verdict: Verdict) -> Words:
    return lazy_words(verdict.fault.message) if verdict.fault else ""
