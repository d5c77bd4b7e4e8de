"""Samples run, and what a lesson says of them is what the SDK does."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from academy.authoring.lint.replies import Result
from academy.authoring.lint.runner import Runner
from academy.content.languages import lazy_words, worded
from academy.content.markdown.code import Info
from academy.content.markdown.parser import line_of
from academy.content.pages import Document
from academy.content.records import Problem, Sample
from academy.content.samples import SampleRun
from academy.grading.faults import stopping_fault
from academy.grading.samples import sample_steps
from academy.grading.wire import replies_by_step
from academy.sandbox.jobs import Job, Plan

_IMPORT = re.compile(r"^[ \t]*(from mcp[\w.]* import (?:\([^)]*\)|.+)|import mcp\b.*)", re.MULTILINE)
# A module of the SDK that needs a package or a system call that the sandbox lacks is not the lesson's fault.
_TRY_IMPORTS = """
import json

failures = {}
for statement in STATEMENTS:
    try:
        exec(statement, {})
    except ImportError as error:
        if (error.name or "").startswith("mcp"):
            failures[statement] = str(error).partition(" (/")[0]
    except Exception:
        pass
print()
print(json.dumps(failures))
"""


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    # What `--update-replies` would write.
    unprinted: list[Result] = field(default_factory=list)


def check_samples(document: Document, runner: Runner, support: Mapping[str, str]) -> Findings:
    """Raises SandboxUnavailableError."""
    path = document.page.path
    findings = Findings(list(_check_imports(document, runner)))
    for run in document.runs:
        results = _run(run, path, runner, support)
        if isinstance(results, Problem):
            findings.problems.append(results)
            continue
        for result in results:
            if result.turn.claims is not None:
                findings.problems += _check_claims(result, path)
            elif result.turn.checked and not result.is_printed:
                findings.problems.append(_misprint(result, path))
                findings.unprinted.append(result)
    return findings


def sample_job(sample: Sample, support: Mapping[str, str] | None = None) -> Job:
    return Job(sample.code, (Plan("sample", sample_steps(sample.requests)),), sample.role, support or {})


def _run(run: SampleRun, path: Path, runner: Runner, support: Mapping[str, str]) -> list[Result] | Problem:
    requests = tuple(request.text for turn in run.turns for request in turn.requests)
    job = sample_job(Sample(run.code, run.line, True, requests, role=run.role), support)
    if (lines := runner.recall(job.as_json())) is None:
        [transcript] = runner.pool().run(job)
        if fault := stopping_fault(transcript, run.code):
            raised = next((f"{event.text.rstrip('.')}." for event in transcript.events if event.fatal), None)
            cause = raised or lazy_words(fault.message)
            fix = _("Mend it, or keep only `python` after its backticks if it is a fragment.")
            return Problem(
                path,
                run.line + (fault.line or 0),
                worded("This sample does not run: {cause} {fix}", cause=cause, fix=fix),
            )
        printed = [(event.step, event.text) for event in transcript.events if event.kind == "output"]
        lines = replies_by_step(transcript.events) if run.role == "server" else printed
        runner.remember(job.as_json(), lines)
    results, first = [], 0
    for turn in run.turns:
        steps = range(first, first := first + len(turn.requests))
        results.append(Result(turn, [text for step, text in lines if run.role == "script" or step in steps]))
    return results


def _misprint(result: Result, path: Path) -> Problem:
    if result.turn.requests:
        cause = (
            _("This is not the real reply.") if result.turn.printed else _("The reply of this block is not printed.")
        )
    else:
        cause = (
            _("This is not the real output.") if result.turn.printed else _("The output of this block is not printed.")
        )
    fix = _("To write it, press Write replies in the studio, or run `academy check_lessons --update-replies`.")
    message = worded("{cause} It is `{text}`. {fix}", cause=cause, text=_brief(result), fix=fix)
    return Problem(path, line_of(result.turn.printed or result.turn.fence), message)


def _check_claims(result: Result, path: Path) -> Iterator[Problem]:
    real = worded("What really comes is `{text}`.", text=_brief(result))
    for claim in result.turn.claims or ():
        false = [quote for quote in claim.quotes if not result.bears_out(quote)]
        if claim.correct and false:
            message = worded(
                "The ticked option claims `{claim}`, which is false. {real} Mend it, or drop the backticks.",
                claim=false[0],
                real=real,
            )
        elif claim.correct and not claim.quotes and result.lines:
            message = worded(
                "The ticked option has no code, so it claims that nothing comes. {real} Quote part of that.", real=real
            )
        elif not claim.correct and claim.quotes and not false:
            message = worded(
                "This option is not ticked, but all of its code is true. {real} Make it claim something false.",
                real=real,
            )
        else:
            continue
        yield Problem(path, claim.line, message)


def _brief(result: Result) -> str:
    text = " ".join(result.text.split())
    return text if len(text) <= 400 else f"{text[:400]}…"


def _check_imports(document: Document, runner: Runner) -> Iterator[Problem]:
    """The SDK is in the sandbox and need not be on the host, so that is where imports are tried."""
    imports = [
        (line_of(fence) + 1 + fence.content.count("\n", 0, found.start()), found[1])
        for fence in document.python
        if not Info.parse(fence.info).words & {"unchecked", "run", "script"}
        for found in _IMPORT.finditer(fence.content)
    ]
    if not imports:
        return
    source = f"STATEMENTS = {sorted({statement for _, statement in imports})!r}\n{_TRY_IMPORTS}"
    if (failures := runner.recall(source)) is None:
        [transcript] = runner.pool().run(Job(source, (Plan("imports"),), "script"))
        if fault := stopping_fault(transcript):
            yield Problem(
                document.page.path,
                imports[0][0],
                worded("The imports could not be tried. {fault}", fault=lazy_words(fault.message)),
            )
            return
        output = "".join(event.text for event in transcript.events if event.kind == "output")
        runner.remember(source, failures := json.loads(output.splitlines()[-1]))
    for line, statement in imports:
        if statement in failures:
            fix = _("Mend it, or mark the block `python unchecked` if it is wrong on purpose.")
            yield Problem(
                document.page.path,
                line,
                worded("The SDK refuses this import: {cause}. {fix}", cause=failures[statement], fix=fix),
            )
