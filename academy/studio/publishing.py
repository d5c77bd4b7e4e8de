"""Publishing a draft."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from academy.authoring.lint.runner import Runner
from academy.studio.atomic_writes import replace_lesson, replace_pages
from academy.studio.conflicts import conflicts_in
from academy.studio.drafts import Seen, editing, require_seen
from academy.studio.errors import StudioError
from academy.studio.filenames import kind_of
from academy.studio.linting import LintResult, lint_draft
from academy.studio.store import Event, Signature, fingerprints
from academy.studio.workspace import Subject, Workspace, files_in


def publish(subject: Subject, runner: Runner, signature: Signature, seen: Seen | None = None) -> LintResult | None:
    """Lint the draft in full, and publish it if there is no error. Returns None if there was no draft."""
    linted = subject.read()
    if not linted.draft:
        return None
    _require_ready(linted)
    # A new image shows only where a text refers to it.
    require_seen({name: each for name, each in linted.draft.changes.items() if kind_of(name) != "image"}, seen)
    found = lint_draft(linted, runner)
    if not found.passed:
        return found
    with editing(subject, signature) as workspace:
        if not workspace.draft and workspace.published == linted.files:
            return found  # A second click, whose work the first has done.
        if workspace.files != linted.files:
            raise StudioError(_("The draft changed while it was being checked. Try again."))
        _require_ready(workspace)
        changes = {name: change.content for name, change in workspace.draft.changes.items()}
        write_published(workspace, changes, "published", signature)
        workspace.draft.changes = {}
    return found


def write_published(
    workspace: Workspace, changes: Mapping[str, bytes | None], event: Event, signature: Signature
) -> None:
    """Change the published folder, with the lock held, and keep both its old and its new state in the history."""
    subject, home = workspace.subject, workspace.home
    latest = subject.store.last_published()
    if workspace.published and (latest is None or latest.fingerprints != fingerprints(workspace.published)):
        subject.store.record(workspace.published, "found", Signature(None, signature.at))
    with subject.library.changing():
        (replace_lesson if subject.kind == "lesson" else replace_pages)(home, changes)
    subject.store.record(files_in(home, subject.kind), event, signature)


def _require_ready(workspace: Workspace) -> None:
    if conflicts_in(workspace):
        raise StudioError(_("A file has two versions. Compare them and choose, and then publish."))
    if not workspace.home.parent.is_dir():
        raise StudioError(_("This lesson's course is gone. Move the lesson to another, and then publish."))
