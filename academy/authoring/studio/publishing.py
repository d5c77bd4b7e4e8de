"""From a draft to what learners see."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from academy.authoring.lint.runner import Runner
from academy.authoring.studio.conflicts import conflicts_in
from academy.authoring.studio.errors import StudioError
from academy.authoring.studio.folders import replace_lesson, replace_pages
from academy.authoring.studio.reviewing import Review, review
from academy.authoring.studio.store import Draft, Event, Signature, fingerprints
from academy.authoring.studio.subjects import Subject, Workspace, files_in, locked


def publish(subject: Subject, runner: Runner, signature: Signature) -> Review:
    """Run every check on the draft, and publish it only if the review is sound."""
    checked = subject.read()
    _require_ready(checked)
    found = review(checked, runner)
    if not found.sound:
        return found
    with locked():
        workspace = subject.read()
        if not workspace.draft and workspace.published == checked.files:
            return found  # A second click, whose work the first has done.
        _require_ready(workspace)
        if workspace.files != checked.files:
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
