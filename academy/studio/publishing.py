"""Publishing a draft."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from academy.authoring.lint.runner import Runner
from academy.studio.atomic_writes import replace_lesson, replace_pages
from academy.studio.conflicts import conflicts_in
from academy.studio.errors import StudioError
from academy.studio.linting import LintResult, lint_draft
from academy.studio.store import Draft, Event, Signature, fingerprints
from academy.studio.workspace import Subject, Workspace, files_in, locked


def publish(subject: Subject, runner: Runner, signature: Signature) -> LintResult:
    """Lint the draft in full, and publish it if there is no error."""
    linted = subject.read()
    _require_ready(linted)
    found = lint_draft(linted, runner)
    if not found.passed:
        return found
    with locked():
        workspace = subject.read()
        if not workspace.draft and workspace.published == linted.files:
            return found  # A second click, whose work the first has done.
        _require_ready(workspace)
        if workspace.files != linted.files:
            raise StudioError(_("The draft changed while it was being checked. Try again."))
        changes = {name: change.content for name, change in workspace.draft.changes.items()}
        write_published(workspace, changes, "published", signature)
        subject.store.save_draft(Draft(), signature)
    return found


def write_published(
    workspace: Workspace, changes: Mapping[str, bytes | None], event: Event, signature: Signature
) -> None:
    """Change the published folder, with the lock held, and keep both its old and its new state in the history."""
    subject, home = workspace.subject, workspace.home
    latest = next((each for each in subject.store.versions() if each.event != "set-aside"), None)
    if workspace.published and (latest is None or latest.fingerprints != fingerprints(workspace.published)):
        subject.store.record(workspace.published, "found", Signature(None, signature.at))
    with subject.library.changing():
        (replace_lesson if subject.kind == "lesson" else replace_pages)(home, changes)
    subject.store.record(files_in(home, subject.kind), event, signature)


def _require_ready(workspace: Workspace) -> None:
    if conflicts_in(workspace):
        raise StudioError(_("A file has two versions. Compare them and choose, and then publish."))
    if not workspace.draft.changes:
        raise StudioError(_("There is nothing new to publish."))
    if not workspace.home.parent.is_dir():
        raise StudioError(_("This lesson's course is gone. Move the lesson to another, and then publish."))
