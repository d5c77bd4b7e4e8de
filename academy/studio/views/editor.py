"""The editor page. Its script posts the same form as a browser without script, and gets the parts that changed."""

import secrets
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods

from academy.accounts.submissions import idempotent
from academy.content.languages import offered_languages
from academy.site.http import wants_json
from academy.studio.access import (
    editor_url,
    history_url,
    runner,
    seen_by,
    signature_for,
    studio_view,
    subject_or_404,
)
from academy.studio.autosave import Saved, remember_shown, save_text
from academy.studio.conflicts import Conflict, conflicts_in
from academy.studio.drafts import Seen, require_present
from academy.studio.errors import StudioError
from academy.studio.filenames import EXERCISE_FILES, HOST_CODE, FileKind, is_writable, kind_of, language_of
from academy.studio.linting import LintResult, lint_draft, write_replies
from academy.studio.publishing import publish
from academy.studio.workspace import Kind, Subject, Workspace, text_of

_PARTS = ("state", "files", "report")


@dataclass(frozen=True)
class Entry:
    name: str
    changed: bool
    faulty: bool
    locked: bool


@dataclass(frozen=True)
class EditorPage:
    """What the editor's templates show of a draft."""

    workspace: Workspace
    # The file that is open.
    name: str
    lint: LintResult

    @property
    def kind(self) -> FileKind | None:
        return kind_of(self.name)

    @property
    def text(self) -> str:
        return "" if self.kind == "image" else text_of(self.workspace.files.get(self.name))

    @property
    def syntax(self) -> str:
        return "markdown" if self.name.endswith(".md") else "python" if self.name.endswith(".py") else "text"

    @property
    def locked(self) -> bool:
        return not is_writable(self.name)

    @property
    def conflicts(self) -> list[Conflict]:
        return conflicts_in(self.workspace)

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """By kind of file, in the order in which an author works on them."""
        faulty = {problem.file.as_posix() for problem in self.lint.problems if problem.severity == "error"}
        first = (*EXERCISE_FILES, HOST_CODE)
        entries: dict[str, list[Entry]] = {"page": [], "exercise": [], "image": []}
        for name in sorted(self.workspace.files, key=lambda name: (first.index(name) if name in first else 9, name)):
            entry = Entry(name, name in self.workspace.draft.changes, name in faulty, not is_writable(name))
            entries[kind_of(name) or "exercise"].append(entry)
        return entries

    @property
    def missing_files(self) -> list[str]:
        pages = [f"{language}.md" for language in offered_languages() if language not in self.workspace.pages]
        absent = [name for name in EXERCISE_FILES if name not in self.workspace.files]
        return pages + (absent if self.has_exercise else [])

    @property
    def has_exercise(self) -> bool:
        return any(name in self.workspace.files for name in EXERCISE_FILES)

    @property
    def faults(self) -> list[dict[str, int | str]]:
        """The errors to mark in the open file."""
        own = (each for each in self.lint.problems if each.file.as_posix() == self.name and each.severity == "error")
        return [{"line": problem.line, "message": problem.message} for problem in own]

    @property
    def preview(self) -> SafeString:
        language = language_of(self.name) or get_language()
        pages, course = self.lint.pages, self.lint.course
        page = pages.get(language) or (None if self.kind == "page" else next(iter(pages.values()), None))
        context = {"kind": self.kind, "page": page, "scenarios": self.lint.scenarios, "written_in": language}
        html = render_to_string("studio/_preview.html", {**context, "course": course})
        # Learners' addresses serve only the images that are published.
        lesson_id = self.workspace.subject.id
        return mark_safe(
            html.replace(f'="/media/lessons/{lesson_id}/', f'="{reverse("studio_upload", args=[lesson_id])}')
        )


@dataclass
class _Outcome:
    action: str = ""
    saved: Saved | None = None
    lint: LintResult | None = None
    rewritten: tuple[str, ...] = ()
    error: str = ""


@studio_view
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("A text is merged with what is stored, and a second Publish finds no draft.")
def edit(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    name = request.GET.get("file", "")
    outcome = _carry_out(request, subject, name) if request.method == "POST" else _Outcome()
    if not subject.exists():
        if outcome.error:
            raise StudioError(outcome.error)
        return redirect(history_url(subject))
    workspace = subject.read()
    if request.method != "POST" and name not in workspace.files:
        first = _first_file(workspace, request.LANGUAGE_CODE)
        if name and name != first:
            return redirect(editor_url(subject))
        name = first
    editor = EditorPage(workspace, name, outcome.lint or lint_draft(workspace))
    context = {"subject": subject, "workspace": workspace, "editor": editor, "outcome": outcome}
    conflict = _has_rival(request, workspace, name)
    refresh = not conflict and _needs_fresh_text(request, editor, outcome)
    context |= _form_fields(request, editor, outcome, refresh=refresh)
    if not wants_json(request):
        return render(request, "studio/editor.html", context)
    return JsonResponse(
        {
            "saved": outcome.saved is not None,
            "conflict": conflict or bool(outcome.saved and outcome.saved.conflict),
            "merged": refresh and name not in outcome.rewritten,
            "seen": context["seen"],
            "rewritten": editor.text if refresh else None,
            "faults": editor.faults,
            "parts": {"preview": editor.preview}
            | {part: render_to_string(f"studio/_{part}.html", context, request) for part in _PARTS},
        }
    )


def _carry_out(request: HttpRequest, subject: Subject, name: str) -> _Outcome:
    """Save the text and run the action. An error is returned, so that the page can keep the author's text."""
    form, seen = request.POST, seen_by(request)
    outcome = _Outcome(form.get("action", "save"))
    if "seen" in form:
        seen = replace(seen, name=name, fingerprint=form["seen"])
    try:
        if "text" in form:
            outcome.saved = _save(request, subject, name, seen)
            if not outcome.saved.merged:
                seen = replace(seen, fingerprint=outcome.saved.seen)
        require_present(subject)
        if outcome.action == "check":
            outcome.lint = lint_draft(subject.read(), runner())
        elif outcome.action == "publish":
            outcome.lint = publish(subject, runner(), signature_for(request, subject), seen)
        elif outcome.action == "replies" and subject.kind == "lesson" and not _has_rival(request, subject.read(), name):
            outcome.rewritten = tuple(write_replies(subject, runner(), signature_for(request, subject), seen.tab))
    except StudioError as error:
        outcome.error = str(error)
    return outcome


def _save(request: HttpRequest, subject: Subject, name: str, seen: Seen) -> Saved:
    serial = request.POST.get("serial", "")[:9]
    return save_text(
        subject,
        name,
        request.POST["text"],
        seen=seen.fingerprint,
        tab=seen.tab,
        serial=int(serial) if serial.isdecimal() else 0,
        signature=signature_for(request, subject),
    )


def _has_rival(request: HttpRequest, workspace: Workspace, name: str) -> bool:
    """Whether this tab's text is waiting to be compared, and so is not the draft's."""
    tab = seen_by(request).tab
    return request.method == "POST" and any((each.name, each.tab) == (name, tab) for each in workspace.draft.rivals)


def _needs_fresh_text(request: HttpRequest, editor: EditorPage, outcome: _Outcome) -> bool:
    """Whether the editor should take the draft's text, which holds all of its own and something more."""
    if editor.kind == "image" or editor.name not in editor.workspace.files:
        return False
    if "text" in request.POST:
        return outcome.saved is not None and (outcome.saved.merged or editor.name in outcome.rewritten)
    current = editor.workspace.fingerprint(editor.name)
    return editor.name in outcome.rewritten or request.POST.get("seen", current) != current


def _form_fields(request: HttpRequest, editor: EditorPage, outcome: _Outcome, *, refresh: bool) -> dict[str, Any]:
    """The form's text, the fingerprint of the version that it was edited from, and the tab's id."""
    tab = seen_by(request).tab or secrets.token_hex(8)
    if "text" in request.POST and not refresh:
        seen = outcome.saved.seen if outcome.saved else request.POST.get("seen", "")
        return {"text": request.POST["text"], "seen": seen, "tab": tab}
    if editor.kind != "image":
        remember_shown(editor.workspace.files.get(editor.name))
    return {"text": editor.text, "seen": editor.workspace.fingerprint(editor.name), "tab": tab}


def _first_file(workspace: Workspace, language: str) -> str:
    return workspace.pages.get(language) or next(iter(workspace.pages.values()), "en.md")
