"""`check_lessons --mutants`: the scenarios catch each mutant, and no verdict depends on the values drawn."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from academy.authoring.atomic_files import write_atomically
from academy.authoring.lint.mutations import Mutant, mutants_of
from academy.authoring.lint.runner import Runner
from academy.content.files import read_text
from academy.content.folders import digest_of
from academy.content.languages import worded
from academy.content.records import ContentError, ExerciseFiles, Problem
from academy.grading.exercise import Exercise, ExerciseError, load_exercise
from academy.grading.service import check, run_visible
from academy.grading.tables import Table, read_table
from academy.grading.verdict import Verdict
from academy.sandbox.errors import SandboxUnavailableError

HARMLESS_FILE = "mutants.toml"
# Kept beside the exercise and committed with it, so that a fresh clone tries only what has changed.
PROVED_FILE = "mutants.lock"
# Fixed, so that a check gives the same answer each time.
SEEDS = range(1, 13)

Change = tuple[str, str]


def prove_strict(files: ExerciseFiles, runner: Runner) -> list[Problem]:
    """Raises SandboxUnavailableError."""
    try:
        exercise, mutants = load_exercise(files), mutants_of(files.solution, files.starter)
        harmless = _read_harmless(files.directory / HARMLESS_FILE)
    except (ExerciseError, SyntaxError):
        return []  # The exercise's own checks report these.
    except ContentError as error:
        return [error.problem_in(files.directory / HARMLESS_FILE)]
    proved = files.directory / PROVED_FILE
    digest = digest_of([files.digest, sorted(harmless)]).encode()
    if proved.is_file() and proved.read_bytes().strip() == digest:
        return []
    grader = _Grader(exercise, runner)
    # Every mutant of a solution that fails would seem to be caught.
    problems = list(_check_solution(grader)) or [
        *_check_wrong_answers(grader),
        *_check_mutants(grader, mutants, harmless),
    ]
    if not problems:
        with suppress(OSError):  # An installed course may be read-only, which costs only time.
            write_atomically(proved, digest + b"\n")
    return problems


def _read_harmless(path: Path) -> set[Change]:
    """Raises ContentError."""
    if not path.is_file():
        return set()
    top = read_table(read_text(path), path.name)
    try:
        top.allow("harmless")
        entries = [Table(members, "harmless") for members in top.get("harmless", list, [])]
        if not all(entry.get("why", str).strip() for entry in entries):
            raise ValueError(_("A harmless change has an empty `why`. Say why it breaks nothing that the task asks."))
        return {(entry.get("line", str), entry.get("becomes", str)) for entry in entries}
    except ValueError as error:
        raise ContentError(1, error.args[0]) from None


class _Grader:
    """Says which scenarios a program fails, and remembers it."""

    def __init__(self, exercise: Exercise, runner: Runner) -> None:
        self.exercise, self.files, self._runner = exercise, exercise.files, runner
        self._has_variants = any(scenario.variants for scenario in exercise.scenarios)

    @property
    def seeds(self) -> range:
        return SEEDS if self._has_variants else SEEDS[:1]

    def passing_seed(self, source: str, scenario_id: str | None = None) -> int | None:
        """The first draw for which the program passes that scenario, or all of them."""

        def is_caught(seed: int | None) -> bool:
            failures = self.failures(source, seed)
            return scenario_id in failures if scenario_id else bool(failures)

        # The visible scenarios are the same in every Check, and cost a third as much.
        return None if is_caught(None) else next((seed for seed in self.seeds if not is_caught(seed)), None)

    def failures(self, source: str, seed: int | None) -> list[str]:
        files = self.files
        inputs = [files.scenarios_toml, files.scenarios_py, dict(files.support), dict(files.servers), source, seed]
        if (failures := self._runner.recall(inputs)) is None:
            verdict = self._verdict(source, seed)
            if verdict.status == "unavailable":
                raise SandboxUnavailableError(f"A program for {files.directory} could not be run.")
            failures = [result.id for result in verdict.scenarios if not result.passed]
            self._runner.remember(inputs, failures)
        return list(failures)

    def _verdict(self, source: str, seed: int | None) -> Verdict:
        if seed is None:
            return run_visible(self.exercise, source, pool=self._runner.pool())
        return check(self.exercise, source, pool=self._runner.pool(), seed=seed)


def _check_solution(grader: _Grader) -> Iterator[Problem]:
    for seed in grader.seeds:
        if failures := grader.failures(grader.files.solution, seed):
            message = worded(
                "The solution fails `{id}` for some of the values drawn. Mend the solution, or narrow those values.",
                id=failures[0],
            )
            yield Problem(grader.files.directory / "solution.py", 1, message)
            return


def _check_wrong_answers(grader: _Grader) -> Iterator[Problem]:
    for wrong in grader.exercise.wrong_answers:
        if grader.passing_seed(wrong.source, wrong.fails):
            message = worded(
                "`{id}` lets this wrong answer through for some of the values drawn. List each kind of case in `each`.",
                id=wrong.fails,
            )
            yield Problem(grader.files.directory / "wrong" / wrong.name, 1, message)


def _check_mutants(grader: _Grader, mutants: list[Mutant], harmless: set[Change]) -> Iterator[Problem]:
    directory, survivors = grader.files.directory, set()
    for mutant in mutants:
        if (seed := grader.passing_seed(mutant.source)) is None:
            continue
        survivors.add(change := (mutant.line, mutant.becomes))
        if seed != SEEDS[0]:
            message = worded(
                "With `{becomes}` here, the solution passes or fails by luck. List each kind of case in `each`.",
                becomes=mutant.becomes,
            )
            yield Problem(directory / "solution.py", mutant.line_number, message)
        elif change not in harmless:
            message = worded(
                "With `{becomes}` here, the solution still passes. Make a scenario catch it, or add it to {file}: "
                "[[harmless]] line = {line}, becomes = {quoted} and a `why`.",
                becomes=mutant.becomes,
                file=HARMLESS_FILE,
                line=json.dumps(mutant.line, ensure_ascii=False),
                quoted=json.dumps(mutant.becomes, ensure_ascii=False),
            )
            yield Problem(directory / "solution.py", mutant.line_number, message)
    for line, becomes in sorted(harmless - survivors):
        message = worded(
            "The change from `{line}` to `{becomes}` is now caught, or no longer made. Delete its entry.",
            line=line,
            becomes=becomes,
        )
        yield Problem(directory / HARMLESS_FILE, 1, message)
