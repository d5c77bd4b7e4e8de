"""A verdict as the page shows it: JSON for the editor's script, or a whole page where there is no script."""

import secrets
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from academy.accounts.access import library_for
from academy.content.records import Lesson
from academy.grading.verdict import Fault, Verdict
from academy.learn.workbench.context import workbench_context
from academy.learn.workbench.forms import editor_form_or_400
from academy.learn.workbench.refusals import try_again_soon
from academy.progress.checks import CheckOutcome
from academy.progress.models import Attempt
from academy.progress.rewards import xp_paid_at
from academy.progress.storage import storable
from academy.site.http import wants_json


@dataclass(frozen=True)
class Result:
    mode: Literal["run", "check"]
    # None when the code was not run, and `obstacle` then says why.
    verdict: Verdict | None
    ran_on: Literal["browser", "server"] = "server"
    outcome: CheckOutcome | None = None
    reopened: Attempt | None = None
    obstacle: Literal["", "no-lives", "session"] = ""

    @property
    def status(self) -> str:
        return self.verdict.status if self.verdict else "unavailable"

    @property
    def is_busy(self) -> bool:
        return bool(self.verdict and self.verdict.fault and self.verdict.fault.code == "busy")

    @cached_property
    def xp(self) -> int:
        """What the attempt earned, whether this request paid it or the one that it repeats."""
        if self.outcome and self.outcome.repeat and (attempt := self.outcome.attempt) and attempt.passed:
            return xp_paid_at(attempt.user, attempt.lesson_id, attempt.created_at)
        return self.outcome.xp if self.outcome else 0

    @property
    def headline(self) -> str:
        if self.verdict is None:
            return _("No lives left") if self.obstacle == "no-lives" else _("Your session has ended or changed")
        if self.verdict.status == "unavailable":
            if self.is_busy:
                return _("Busy, try again")
            return _("Could not check") if self.mode == "check" else _("Could not run")
        if self.verdict.passed:
            return _("Passed!") if self.mode == "check" else _("The visible scenarios pass")
        required = [scenario for scenario in self.verdict.scenarios if scenario.required]
        if all(scenario.status == "not_run" for scenario in required):
            return _("Your code did not run")
        counts = {"passed": sum(scenario.passed for scenario in required), "total": len(required)}
        return _("Not yet: %(passed)d of %(total)d passed") % counts


def respond(request: HttpRequest, lesson: Lesson, result: Result, **more: Any) -> HttpResponse:
    context = {"lesson": lesson, "result": result, "next_lesson": library_for(request.user).next(lesson)}
    if request.method == "POST" and not wants_json(request):
        response = _whole_page(request, lesson, result, context)
    else:
        response = JsonResponse(_as_json(request, result, context) | more)
    return try_again_soon(response) if result.is_busy else response


def _as_json(request: HttpRequest, result: Result, context: dict[str, Any]) -> dict[str, Any]:
    scenarios = result.verdict.scenarios if result.verdict else ()
    faults = [result.verdict.fault if result.verdict else None, *(each.fault for each in scenarios if not each.passed)]
    return {
        "status": result.status,
        "busy": result.is_busy,
        "ranOn": result.ran_on,
        "html": render_to_string("learn/workbench/_results.html", context | {"oob": True}, request),
        **fault_marks(*faults),
    }


def fault_marks(*faults: Fault | None) -> dict[str, Any]:
    """What the editor marks on its lines, and the mended file that it may offer."""
    found = [fault for fault in faults if fault]
    language = get_language()
    return {
        "faults": [{"line": f.line, "message": f.message.to(language).replace("`", "")} for f in found if f.line],
        "repaired": next((fault.repaired for fault in found if fault.repaired), None),
    }


def _whole_page(request: HttpRequest, lesson: Lesson, result: Result, context: dict[str, Any]) -> HttpResponse:
    context = workbench_context(request, lesson) | context
    posted = editor_form_or_400(request).cleaned_data
    editor = replace(context["editor"], source=posted["source"])
    # Where this text was not saved, it has seen no later draft, and must not overwrite one unasked.
    saved = context["editor"].source == posted["source"]
    if not saved or result.obstacle == "session":
        editor = replace(editor, version=0 if result.obstacle == "session" else posted["version"])
    context["editor"] = editor
    # This page shows the attempt, so its own form is a new request, however often it is sent.
    if result.outcome and result.outcome.attempt:
        context["form_key"] = secrets.token_hex(8)
    # A program can print a lone surrogate, which UTF-8 cannot carry.
    return HttpResponse(storable(render_to_string("learn/workbench/page.html", context, request)))
