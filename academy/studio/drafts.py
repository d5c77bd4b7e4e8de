"""Changes to a draft. None of them touches what learners see.

Every change happens inside `editing`, which puts in the history whatever text the change would otherwise lose.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from academy.studio.errors import StudioError
from academy.studio.filenames import is_writable, kind_of, require_room, require_writable
from academy.studio.store import Change, Signature, fingerprint
from academy.studio.workspace import Subject, Workspace, locked, same_content

MAX_STORE_BYTES = 500 * 1024 * 1024


@dataclass(frozen=True)
class Seen:
    """What a page knew of the draft when it sent a form."""

    # From `marks_of`, when the page was rendered. None if the form did not say.
    marks: Collection[str] | None = None
    # From the editor: its tab's id, its open file, and the fingerprint of the version that it shows.
    tab: str = ""
    name: str = ""
    fingerprint: str = ""

    def covers(self, name: str, change: Change) -> bool:
        if self.tab and change.tab == self.tab:
            return True
        if name == self.name and self.fingerprint == fingerprint(change.content):
            return True
        return name != self.name if self.marks is None else _mark(name, change) in self.marks


def marks_of(workspace: Workspace) -> str:
    """A mark for each change in the draft, for a form to send back."""
    return " ".join(_mark(name, change) for name, change in workspace.draft.changes.items())


def require_seen(changes: Mapping[str, Change], seen: Seen | None) -> None:
    """Refuse to act on changes that were made after the page was rendered, somewhere else."""
    if seen and (names := [name for name, change in changes.items() if not seen.covers(name, change)]):
        message = _(
            "Another author or tab has edited %(names)s since you opened this page, so nothing was done. "
            "Look at the edits under Changes, and then try again."
        )
        raise StudioError(message % {"names": ", ".join(names)})


@contextmanager
def editing(
    subject: Subject, signature: Signature | None, *, seen: Seen | None = None, new: bool = False
) -> Iterator[Workspace]:
    """Lock the studio and yield the workspace. Unless the block raises, its changes to the draft are then saved.

    Any text that has left the draft goes into the history first, under the name of whoever wrote it. With `seen`,
    the edit is refused if it would replace a change that the page had not seen. Without a `signature` the edit is
    mechanical, and the draft keeps its own.
    """
    with locked():
        if not new:
            require_present(subject)
        before = subject.read()
        draft = replace(before.draft, changes=dict(before.draft.changes), rivals=list(before.draft.rivals))
        after = replace(before, draft=draft)
        yield after
        if draft == before.draft and bool(draft) == subject.store.has_draft():
            return
        replaced = {
            name: change
            for name, change in before.draft.changes.items()
            if change not in draft.continued and after.files.get(name) != change.content
        }
        require_seen(replaced, seen)
        set_aside(before, replaced.values())
        for rival in before.draft.rivals:
            if rival not in draft.rivals and rival not in draft.continued:
                subject.store.record({**before.files, rival.name: rival.content}, "set-aside", rival.signature)
        if signature := signature or draft.signature:
            subject.store.save_draft(draft, signature)


def set_aside(workspace: Workspace, changes: Collection[Change]) -> None:
    """Keep the draft in the history, credited to the authors of these changes."""
    if changes:
        latest = max((change.signature for change in changes), key=lambda signature: signature.at)
        others = {change.signature.author_id for change in changes} - {latest.author_id}
        workspace.subject.store.record(workspace.files, "set-aside", latest, list(others))


def put(workspace: Workspace, name: str, content: bytes | None, signature: Signature, *, tab: str = "") -> None:
    """Write a file in the draft, inside `editing`. None removes the file."""
    require_editable(workspace.subject, name)
    changes, published = workspace.draft.changes, workspace.published.get(name)
    if content is not None and name not in workspace.files:
        require_room(name, workspace.files)
    if same_content(name, content, published):
        changes.pop(name, None)
        return
    if content is not None:
        require_space(workspace)
    if name in changes:
        changes[name] = replace(changes[name], content=content, signature=signature, tab=tab)
    else:
        changes[name] = Change(content, signature, fingerprint(published), published, tab)


def remove_file(subject: Subject, name: str, signature: Signature, seen: Seen | None = None) -> None:
    with editing(subject, signature, seen=seen) as workspace:
        if list(workspace.pages.values()) == [name]:
            raise StudioError(_("This is the only text there is, so it cannot be removed."))
        require_editable(subject, name)
        if name in workspace.files:
            put(workspace, name, None, signature)


def discard_draft(subject: Subject, signature: Signature, seen: Seen | None = None) -> None:
    with locked():
        if subject.store.has_draft():
            with editing(subject, signature, seen=seen) as workspace:
                workspace.draft.changes, workspace.draft.rivals = {}, []


def restore_version(subject: Subject, number: int, signature: Signature, seen: Seen | None = None) -> None:
    """Make the draft what that version was, apart from the files that the studio may not write."""
    version = subject.store.version(number)
    files = subject.store.files_of(version)
    author = version.signature if version.event == "set-aside" else signature
    with editing(subject, signature, seen=seen) as workspace:
        workspace.draft.changes = {}
        # Removals come first, to make room.
        for name in filter(is_writable, [*(workspace.published.keys() - files.keys()), *files]):
            put(workspace, name, files.get(name), author)


def require_present(subject: Subject) -> None:
    if not subject.exists():
        raise StudioError(_("This has been withdrawn or discarded, so nothing was changed. Its history is kept."))


def require_editable(subject: Subject, name: str) -> None:
    require_writable(name)
    if subject.kind == "course" and kind_of(name) != "page":
        raise StudioError(_("A course has only its text, in a .md file for each language."))


def require_space(workspace: Workspace) -> None:
    if workspace.stored_bytes >= MAX_STORE_BYTES:
        message = _(
            "This draft and its history have reached the limit of %(size)d MB, so nothing more can be added. "
            "Ask an administrator to move the history out of %(folder)s."
        )
        raise StudioError(message % {"size": MAX_STORE_BYTES >> 20, "folder": workspace.subject.store.folder})


def _mark(name: str, change: Change) -> str:
    return fingerprint(f"{name} {change.signature.author_id} {change.signature.at.isoformat()}".encode())[:12]
