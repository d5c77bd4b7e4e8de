"""An exercise's files into an Exercise, or into every problem that its author must mend."""

import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from random import Random
from typing import Any

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from academy.content.folders import SHARED_SUPPORT
from academy.content.languages import known_languages, offered_languages, worded
from academy.content.records import ContentError, ExerciseFiles, Problem, Words
from academy.content.text import Text
from academy.grading.case import Case, Script
from academy.grading.jsonish import dump
from academy.grading.options import Setting, checked_hosts, checked_url
from academy.grading.records import Criterion, Exercise, ExerciseError, Scenario, WrongAnswer
from academy.grading.repository import repository_from
from academy.grading.tables import Table, read_table
from academy.grading.toml_steps import SCENARIO_KEYS, script_from
from academy.sandbox.guest.formats import HOSTS_FILE
from academy.sandbox.guest.roles import ROLES, Role
from academy.sandbox.jobs import Plan, Send

__all__ = ["Exercise", "ExerciseError", "load_exercise", "problems_without_running"]

MOST_RUNS = 60
_ID = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_HEADER = re.compile(r"^# *(fails|[a-z]{2,3}(?:-[a-z]+)?): *(.*(?:\n#  +.*)*)", re.M | re.I)


@dataclass(frozen=True)
class _Keyed:
    """Lets the cache compare digests instead of every file."""

    key: tuple[str, str]
    files: ExerciseFiles = field(compare=False)


def load_exercise(files: ExerciseFiles) -> Exercise:
    loaded = _load(_Keyed((str(files.directory), files.digest), files))
    if isinstance(loaded, tuple):
        raise ExerciseError(list(loaded))
    return loaded


def problems_without_running(files: ExerciseFiles) -> tuple[Problem, ...]:
    """All that can be found without executing scenarios.py."""
    try:
        return _Loader(files, execute=False).load().warnings
    except ExerciseError as error:
        return error.problems


@lru_cache(maxsize=512)
def _load(keyed: _Keyed) -> Exercise | tuple[Problem, ...]:
    """A broken exercise is remembered too, or each view of its lesson would read it again."""
    try:
        return _Loader(keyed.files).load()
    except ExerciseError as error:
        return error.problems


def _unexecuted(case: Case) -> Iterator[None]:
    """Stands for any function of a scenarios.py that was only compiled."""
    yield


class _Loader:
    def __init__(self, files: ExerciseFiles, *, execute: bool = True) -> None:
        self.files, self.execute = files, execute
        self.lines = files.scenarios_toml.split("\n")
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []
        self.messages: dict[str, Text] = {}
        self.setting = Setting()
        self.example_seed: Mapping[str, Any] = {}
        self.example_files: Mapping[str, str] = {}
        self.example_call: Plan | None = None

    def load(self) -> Exercise:
        top, functions = self._table(), self._functions()
        self._stop_on_problems()
        with self._blaming(1):
            top.allow(
                "role", "starter_fails", "show", "panes", "url", "hosts", "scenario", "messages", "rubric", "repository"
            )
            role: Role = top.choice("role", ROLES, "server")
            self.setting = self._setting(top, role)
            words = Table(top.get("messages", dict, {}), "messages")
            self.messages = {code: self._text(words, code, self._line_of(code)) for code in words.members}
            scenarios = tuple(self._scenarios(top.get("scenario", list, []), functions))
            wrong_answers = tuple(self._wrong_answers(scenarios))
            panes, rubric = self._panes(top), tuple(map(self._criterion, top.get("rubric", list, [])))
            starter_fails = top.choice("starter_fails", ["", *(scenario.id for scenario in scenarios)], "")
        with self._blaming(self._line_of("[repository]")):
            repository = repository_from(top.get("repository"), self.files.support) if "repository" in top else None
        self._stop_on_problems()
        return Exercise(
            files=self.files,
            role=role,
            scenarios=scenarios,
            messages=self.messages,
            panes=panes,
            wrong_answers=wrong_answers,
            rubric=rubric,
            starter_fails=starter_fails,
            example_seed=self.example_seed,
            # In the tests role a scenario's file is the server under test, which learners do not see.
            example_files={**self.files.support, **({} if role == "tests" else self.example_files)},
            warnings=tuple(self.warnings),
            setting=self.setting,
            repository=repository,
            example_call=self.example_call,
        )

    def _table(self) -> Table:
        try:
            return read_table(self.files.scenarios_toml, "scenarios.toml")
        except ContentError as error:
            self._report("scenarios.toml", error.line, error.words)
            return Table({}, "scenarios.toml")

    def _functions(self) -> dict[str, Any]:
        """scenarios.py is trusted like the rest of the repository. The studio never writes it."""
        namespace: dict[str, Any] = {"__name__": __name__}
        with self._blaming(1):
            code = compile(self.files.scenarios_py, "scenarios.py", "exec")
            if not self.execute:
                return dict.fromkeys(code.co_names, _unexecuted)
            exec(code, namespace)
        return namespace

    def _setting(self, top: Table, role: Role) -> Setting:
        support, hosts, url = tuple(self.files.support), {}, ""
        try:
            hosts = checked_hosts(read_table(self.files.support.get(HOSTS_FILE, ""), HOSTS_FILE).members, support)
        except (ContentError, ValueError) as error:
            is_shared, directory = HOSTS_FILE in self.files.shared, self.files.directory
            folder = directory.parent / SHARED_SUPPORT if is_shared else directory / "support"
            self.problems.append(Problem(folder / HOSTS_FILE, getattr(error, "line", 1), error.args[0]))
        with self._blaming(self._line_of("hosts")):
            hosts |= checked_hosts(top.get("hosts", dict, {}), support)
        with self._blaming(self._line_of("url")):
            url = checked_url(top.get("url", str, ""), role)
        self._stop_on_problems()
        return Setting(role, url, hosts, support)

    def _scenarios(self, tables: list[Any], functions: Mapping[str, Any]) -> Iterator[Scenario]:
        seen: dict[str, Scenario] = {}
        if len(tables) > MOST_RUNS:
            raise ValueError(worded("There are more than {limit} scenarios. Use fewer.", limit=MOST_RUNS))
        for number, members in enumerate(tables, 1):
            name = Table(members, "scenario").get("id", str, "")
            with self._blaming(line := self._line_of(f'"{name}"'), worded("Scenario `{name}`: ", name=name or number)):
                if not _ID.fullmatch(name) or name in seen:
                    raise ValueError(_("It needs an `id` of its own, in lower-case letters, digits and hyphens."))
                seen[name] = self._scenario(Table(members, name), functions.get(name.replace("-", "_")), line)
                seen[name] = self._rehearsed(seen[name])
                yield seen[name]
        self._stop_on_problems()
        if not any(scenario.required for scenario in seen.values()):
            raise ValueError(_("The exercise checks nothing. Add a required [[scenario]] to scenarios.toml."))
        if sum(1 + scenario.variants for scenario in seen.values()) > MOST_RUNS:
            raise ValueError(
                worded("A Check would run the code more than {limit} times. Use fewer variants.", limit=MOST_RUNS)
            )

    def _scenario(self, table: Table, function: Script | None, line: int) -> Scenario:
        table.allow("id", "title", "expects", "why", "required", "variants", "step", *SCENARIO_KEYS)
        script = script_from(table) if "step" in table else function
        if script is None:
            name = table.name.replace("-", "_")
            raise ValueError(
                worded("It has no steps. Add a [[scenario.step]], or a function `{name}` to scenarios.py.", name=name)
            )
        varies = "values" in table or "step" not in table
        return Scenario(
            id=table.name,
            title=self._text(table, "title", line),
            expects=self._text(table, "expects", line),
            why=self._text(table, "why", line),
            required=table.get("required", bool, True),
            variants=max(0, table.get("variants", int, 2 if varies else 0)),
            script=script,
            line=line,
        )

    def _rehearsed(self, scenario: Scenario) -> Scenario:
        """List the steps now, so that the author finds a mistake in them, and add a variant for each listed case."""
        visible, hidden = (self._rehearse(scenario, random) for random in (None, Random(0)))
        needed = max(visible.variants_needed, hidden.variants_needed)
        for variant in range(1, min(needed, MOST_RUNS)):
            self._rehearse(scenario, Random(0), variant)
        example = visible.plan(scenario.id)
        self.example_seed = self.example_seed or example.seed
        self.example_files = self.example_files or example.files
        if any(isinstance(step, Send) and '"tools/call"' in step.text for step in example.steps):
            self.example_call = self.example_call or example
        return replace(scenario, variants=max(scenario.variants, needed))

    def _rehearse(self, scenario: Scenario, random: Random | None, variant: int = 0) -> Case:
        servers, setting = self.files.servers, self.setting
        case = Case(random=random, messages=self.messages, servers=servers, shared={}, setting=setting, variant=variant)
        if next(scenario.script(case) or iter(()), "no yield") is not None:
            raise ValueError(_("Its function needs one bare `yield`, between its steps and its judging."))
        dump(asdict(case.plan(scenario.id)))
        return case

    def _wrong_answers(self, scenarios: tuple[Scenario, ...]) -> Iterator[WrongAnswer]:
        ids = [scenario.id for scenario in scenarios]
        for name, source in self.files.wrong.items():
            header = {key.lower(): " ".join(text.replace("\n#", "").split()) for key, text in _HEADER.findall(source)}
            if header.get("fails") not in ids:
                message = worded(
                    "It must name the scenario that catches it. Start it with `# fails:` and one of: {ids}.", ids=ids
                )
                self._report(f"wrong/{name}", 1, message)
                continue
            feedback = Text(**{language: header.get(language, "") for language in known_languages()})
            if missing := [f"`# {language}: …`" for language in offered_languages() if language not in feedback]:
                message = worded(
                    "This mistake is not explained in every language. Add {names} at the top.", names=", ".join(missing)
                )
                self.warnings.append(Problem(self.files.directory / "wrong" / name, 1, message, "warning"))
            yield WrongAnswer(name, source, header["fails"], feedback)

    def _panes(self, top: Table) -> dict[str, str]:
        shown = top.get("show", list, list(filter(self._is_shown_by_default, self.files.support)))
        if missing := [name for name in shown if name not in self.files.support]:
            raise ValueError(worded("`show` names `{name}`, which is not in support/.", name=missing[0]))
        extra = Table(top.get("panes", dict, {}), "panes")
        return {name: extra.get(name, str) for name in extra.members} | {n: self.files.support[n] for n in shown}

    def _is_shown_by_default(self, name: str) -> bool:
        if name not in self.files.shared:
            return name != HOSTS_FILE
        module = re.escape(name.removesuffix(".py").replace("/", "."))
        return re.search(rf"^\s*(from|import) {module}\b", self.files.starter, re.M) is not None

    def _criterion(self, members: Any) -> Criterion:
        table = Table(members, "rubric")
        table.allow("id", "criterion")
        return Criterion(table.get("id", str), self._text(table, "criterion", self._line_of("[[rubric]]")))

    def _text(self, table: Table, key: str, line: int) -> Text:
        if not (text := table.text(key)):
            raise ValueError(worded("`{key}` is empty. Write it.", key=key))
        if missing := [f"`{key}.{language}`" for language in offered_languages() if language not in text]:
            message = worded(
                "`{table}.{key}` is not in every language. Write {names} too.",
                table=table.name,
                key=key,
                names=", ".join(missing),
            )
            self.warnings.append(Problem(self.files.directory / "scenarios.toml", line, message, "warning"))
        return text

    @contextmanager
    def _blaming(self, line: int, prefix: Words = "") -> Iterator[None]:
        """Authors' code and data can fail in any way at all, and each is theirs to be told about."""
        try:
            yield
        except ExerciseError:
            raise
        except (Exception, SystemExit) as error:
            own = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "scenarios.py"
            ]
            if isinstance(error, SyntaxError) and error.filename == "scenarios.py":
                own.append(error.lineno)
            plain = type(error) is ValueError and len(error.args) == 1
            cause = error.args[0] if plain else f"{type(error).__name__}: {error}"
            self._report(
                "scenarios.py" if own else "scenarios.toml",
                (own[-1] or 1) if own else line,
                format_lazy("{}{}", prefix, cause),
            )

    def _line_of(self, text: str) -> int:
        return next((n for n, line in enumerate(self.lines, 1) if text in line and not line.startswith("starter_")), 1)

    def _report(self, name: str, line: int, message: Words) -> None:
        self.problems.append(Problem(self.files.directory / name, line, message))

    def _stop_on_problems(self) -> None:
        if self.problems:
            raise ExerciseError(self.problems)
