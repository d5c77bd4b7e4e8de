"""Tries each thing that the site depends on, and says what to do about any that fails."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor

from academy.content.library import current_library
from academy.ops import health
from academy.ops.preparation import extra_lessons_fault
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.runtime import find_runtime
from academy.sandbox.shared import shared_pool
from academy.tutor.client import Message, ModelError
from academy.tutor.endpoint import Endpoint, current_endpoint, settings_problem
from academy.tutor.models import Notice
from academy.tutor.prompt import tutor_messages
from academy.tutor.situation import Situation
from academy.tutor.streaming import stream_reply

# For each fault, the part that it belongs to and the remedy.
_REMEDIES = {
    Notice.UNREACHABLE: ("endpoint", "Check ACADEMY_LLM_BASE_URL, the certificate, and that the server is running."),
    Notice.UNAUTHORISED: ("endpoint", "Check ACADEMY_LLM_API_KEY."),
    Notice.TIMEOUT: ("endpoint", "A local model may still be loading. Try again, or raise ACADEMY_LLM_TIMEOUT."),
    Notice.REJECTED: ("model", "Check ACADEMY_LLM_MODEL, and the path of ACADEMY_LLM_BASE_URL, which is often /v1."),
    Notice.NO_CREDIT: ("endpoint", "Add credit to the account with the provider."),
    Notice.THROTTLED: ("model", "Check the account's rate limit and credit."),
    Notice.FILTERED: ("model", "The provider's content filter refused a lesson. Check the filter's settings."),
    Notice.THINKING: ("streaming", "Raise ACADEMY_LLM_REPLY_TOKENS, or set ACADEMY_LLM_REASONING_EFFORT=low."),
    Notice.FAILED: ("model", "Read the model server's log."),
    Notice.EMPTY: ("streaming", "The server may not stream, or the model may need more ACADEMY_LLM_REPLY_TOKENS."),
    Notice.CUT: ("streaming", "A proxy may be closing long responses."),
    Notice.MALFORMED: ("streaming", "The server does not speak the chat completions protocol."),
}
# A request may be turned down for something other than the model's name. The provider's words then say what.
_OTHER_REFUSALS = {
    "reasoning": "This model does not take that ACADEMY_LLM_REASONING_EFFORT. Change it, or unset it.",
    "context": "The prompt does not fit. Give the model a larger context, or lower ACADEMY_LLM_PROMPT_CHARS.",
}


@dataclass(frozen=True)
class Finding:
    part: str
    state: Literal["ok", "warning", "failed"]
    detail: str


class Command(BaseCommand):
    help = "Say whether the database, the sandbox, the lessons and the tutor's model work. Exits with 1 if one fails."
    # It has to run on a site that is broken.
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        styles = {"ok": self.style.SUCCESS, "warning": self.style.WARNING, "failed": self.style.ERROR}
        failed = []
        for finding in _examine():
            state = styles[finding.state](f"{finding.state:<8}")
            self.stdout.write(f"{state} {finding.part:<10} {' '.join(finding.detail.split())}")
            if finding.state == "failed":
                failed.append(finding.part)
        if failed:
            raise CommandError(f"Not working: {', '.join(failed)}.")


def _examine() -> Iterator[Finding]:
    yield _database()
    if not health.cache_answers():
        yield Finding("cache", "failed", "Redis cannot be used, so each node keeps its own limits. Check REDIS_URL.")
    yield _sandbox()
    yield _lessons()
    if problem := settings_problem():
        yield Finding("endpoint", "failed", problem)
    elif endpoint := current_endpoint():
        yield from _model(endpoint)
    else:
        yield Finding("model", "ok", "None is set, so the built-in tutor answers. ACADEMY_LLM_BASE_URL sets one.")


def _database() -> Finding:
    try:
        executor = MigrationExecutor(connection)
        pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    except Error as error:
        return Finding("database", "failed", f"{error}. Check DATABASE_URL and ACADEMY_DATA_DIR.")
    if pending:
        return Finding("database", "warning", f"Migrations to apply: {len(pending)}. `academy serve` applies them.")
    return Finding("database", "ok", f"{connection.display_name}, fully migrated.")


def _sandbox() -> Finding:
    runtime = find_runtime(settings.CACHE_DIR)
    if runtime is None:
        return Finding("sandbox", "warning", f"No intact runtime in {settings.CACHE_DIR}. `academy serve` builds it.")
    try:
        [transcript] = shared_pool().run(Job("import mcp\nprint(6 * 7)", (Plan("doctor"),), "script"))
    except SandboxUnavailableError as error:
        return Finding("sandbox", "failed", str(error))
    if not any(event.kind == "output" and "42" in event.text for event in transcript.events):
        return Finding("sandbox", "failed", f"A test program did not run. Delete {runtime.directory} to rebuild it.")
    return Finding("sandbox", "ok", f"Runtime {runtime.digest} ran a test program.")


def _lessons() -> Finding:
    if fault := extra_lessons_fault():
        return Finding("lessons", "failed", fault)
    library = current_library()
    if errors := sum(problem.severity == "error" for problem in library.problems):
        roots = " and ".join(map(str, library.roots))
        return Finding("lessons", "failed", f"Errors in {roots}: {errors}. `academy check_lessons` lists them.")
    if unknown := [name for name in settings.HIDDEN_COURSES if name != "all" and not library.hides(name)]:
        return Finding("lessons", "failed", f"ACADEMY_HIDDEN_COURSES names `{unknown[0]}`, which is no shipped course.")
    if not library.lessons:
        return Finding("lessons", "failed", f"There are none in {library.root}. Check ACADEMY_LESSONS_DIR.")
    return Finding("lessons", "ok", f"Courses: {len(library.courses)}. Lessons: {len(library.lessons)}.")


def _longest_prompt() -> list[Message]:
    """What a learner's question sends. A model can answer a greeting, and yet have no room for a lesson."""
    question = "I am stuck. What is the main idea here, and what should I try first?"
    situations = (
        Situation(lesson, settings.LANGUAGE_CODE, source=lesson.exercise.starter if lesson.exercise else "")
        for lesson in current_library().lessons
    )
    prompts = (tutor_messages(question, each, [], budget=settings.LLM_PROMPT_CHARS) for each in situations)
    return max(prompts, key=lambda messages: len(str(messages)), default=[{"role": "user", "content": question}])


def _arrivals(endpoint: Endpoint, messages: list[Message]) -> list[float]:
    """The seconds after which the reply changed."""
    started = time.monotonic()
    return [time.monotonic() - started for reply, _same in groupby(stream_reply(endpoint, messages)) if reply]


def _model(endpoint: Endpoint) -> Iterator[Finding]:
    passed = {
        "endpoint": Finding("endpoint", "ok", f"{endpoint.base_url} answers."),
        "model": Finding("model", "ok", f"{endpoint.model} took the request."),
    }
    try:
        arrivals = _arrivals(endpoint, _longest_prompt())
    except ModelError as error:
        part, remedy = _REMEDIES[error.notice]
        if error.notice == Notice.REJECTED and error.status != 404:
            remedy = next((words for sign, words in _OTHER_REFUSALS.items() if sign in error.detail.lower()), remedy)
        yield from list(passed.values())[: [*passed, "streaming"].index(part)]
        yield Finding(part, "failed", " ".join(filter(None, [f"No reply: {error}.", remedy, error.detail])))
        return
    yield from passed.values()
    if len(arrivals) == 1:
        yield Finding("streaming", "warning", "The reply came in one piece, so learners will wait for all of it.")
    else:
        yield Finding("streaming", "ok", f"{len(arrivals)} pieces, from {arrivals[0]:.1f} s to {arrivals[-1]:.1f} s.")
