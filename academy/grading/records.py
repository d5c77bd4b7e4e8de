"""An exercise, as the grader sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from academy.content.records import ExerciseFiles, Problem
from academy.content.text import Text
from academy.grading.case import Script
from academy.grading.options import Setting
from academy.sandbox.guest.roles import ROLES, Role
from academy.sandbox.jobs import Plan


@dataclass(frozen=True)
class Scenario:
    id: str
    title: Text
    expects: Text
    why: Text
    required: bool
    # How many times a Check repeats it with other values.
    variants: int
    script: Script
    line: int


@dataclass(frozen=True)
class WrongAnswer:
    name: str
    source: str
    # The scenario that must catch it.
    fails: str
    feedback: Text


@dataclass(frozen=True)
class Criterion:
    id: str
    criterion: Text


@dataclass(frozen=True)
class Repository:
    """What Download adds to the files of repository/, each by its path in the archive."""

    name: str
    # The name of a support file.
    support: Mapping[str, str]
    # The id of a lesson, whose latest passing attempt is the file.
    lessons: Mapping[str, str]


@dataclass(frozen=True)
class Exercise:
    files: ExerciseFiles
    role: Role
    scenarios: tuple[Scenario, ...]
    messages: Mapping[str, Text]
    # Shown read-only beside the editor, by name.
    panes: Mapping[str, str]
    wrong_answers: tuple[WrongAnswer, ...]
    rubric: tuple[Criterion, ...]
    starter_fails: str
    # The state that the first visible scenario starts from.
    example_seed: Mapping[str, Any]
    # The support files, with those that the first visible scenario adds.
    example_files: Mapping[str, str]
    warnings: tuple[Problem, ...]
    setting: Setting = field(default_factory=Setting)
    repository: Repository | None = None
    # The first visible plan that calls a tool. Its surroundings and token let others call the server too.
    example_call: Plan | None = None

    @property
    def file_name(self) -> str:
        return ROLES[self.role].file_name

    @property
    def is_server(self) -> bool:
        return "send" in ROLES[self.role].steps


class ExerciseError(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(f"{problem.file}:{problem.line}: {problem.message}" for problem in problems))
        self.problems = tuple(problems)
