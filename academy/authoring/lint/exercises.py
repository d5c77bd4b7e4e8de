"""The solution passes, and what should fail does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from academy.authoring.lint.runner import Runner
from academy.content.records import ExerciseFiles, Problem
from academy.grading.exercise import Exercise, ExerciseError, load_exercise, problems_without_running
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
    judge: Callable[[Verdict], str]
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
    yield _Program("solution.py", exercise.files.solution, _judge_solution, seeds=(1, 2))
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
        line = next(scenario.line for scenario in exercise.scenarios if scenario.id == unforeseen.id)
        subject = "an empty file" if program.source is _EMPTY_PROGRAM else program.file_name
        message = f"The scenario `{unforeseen.id}` crashed while judging {subject}. Mend it; the log has the traceback."
        return Problem(directory / "scenarios.toml", line, message)
    if message := program.judge(verdict):
        return Problem(directory / program.file_name, (verdict.fault and verdict.fault.line) or 1, message)
    return None


def _judge_solution(verdict: Verdict) -> str:
    failed = next((result for result in verdict.scenarios if result.status == "failed"), None)
    if failed is None:
        return "" if verdict.passed else f"The solution does not run. {_fault(verdict)}"
    kind = "a hidden variant of" if failed.hidden else "the scenario" if failed.required else "the stretch goal"
    return f"The solution fails {kind} `{failed.id}`. {_cause(failed)} Mend the solution or the scenario."


def _judge_starter(scenario_id: str, verdict: Verdict) -> str:
    if verdict.passed:
        return "The starter already passes. Take out what the learner should write, or add a scenario that it fails."
    if not any(result.status == "failed" for result in verdict.scenarios):
        return f"The starter does not run. {_fault(verdict)}"
    if scenario_id and not _fails(scenario_id, verdict):
        return f"The starter does not fail `{scenario_id}`. {_failures(verdict)} Mend it, or change `starter_fails`."
    return ""


def _judge_empty(verdict: Verdict) -> str:
    return "An empty file passes. Add a scenario that needs the learner's code." if verdict.passed else ""


def _judge_wrong(scenario_id: str, verdict: Verdict) -> str:
    if all(result.status == "not_run" for result in verdict.scenarios):
        return f"This wrong answer does not run. {_fault(verdict)}"
    if not _fails(scenario_id, verdict):
        fix = "Make that scenario catch it, or name another after `# fails:`."
        return f"This wrong answer does not fail `{scenario_id}`. {_failures(verdict)} {fix}"
    return ""


def _fails(scenario_id: str, verdict: Verdict) -> bool:
    return any(result.id == scenario_id and result.status == "failed" for result in verdict.scenarios)


def _failures(verdict: Verdict) -> str:
    names = ", ".join(f"`{result.id}`" for result in verdict.scenarios if result.status == "failed")
    return f"It fails {names or 'nothing'}."


def _cause(result: ScenarioResult) -> str:
    fault = result.fault.message.en if result.fault and result.fault.message != result.message else ""
    return f"{result.message.en} {fault}".strip()


def _fault(verdict: Verdict) -> str:
    return verdict.fault.message.en if verdict.fault else ""
