"""Changes to a draft. None of them touches what learners see."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.utils.translation import gettext as _

from academy.content.files import MAX_FILE_BYTES, normalize
from academy.studio.errors import StudioError
from academy.studio.filenames import is_writable, kind_of, require_room, require_writable
from academy.studio.store import Change, Rival, Signature, fingerprint
from academy.studio.workspace import Subject, Workspace, locked, text_of


@dataclass(frozen=True)
class Saved:
    # What the editor should say that it has seen, when it next saves.
    seen: str
    # The file had changed meanwhile, so the text was kept beside it instead of replacing it.
    conflict: bool = False


@contextmanager
def editing(subject: Subject, signature: Signature) -> Iterator[Workspace]:
    """Whatever the block does to the workspace's draft is saved, unless it raises."""
    with locked():
        workspace = subject.read()
        before = (dict(workspace.draft.changes), list(workspace.draft.rivals), workspace.draft.course_id)
        yield workspace
        if before != (workspace.draft.changes, workspace.draft.rivals, workspace.draft.course_id):
            subject.store.save_draft(workspace.draft, signature)


def put(workspace: Workspace, name: str, content: bytes | None, *, tab: str = "") -> None:
    """Every change to a draft's files comes through here. None removes the file."""
    _require_own(workspace, name)
    if content is not None and name not in workspace.files:
        require_room(name, workspace.files)
    changes, published = workspace.draft.changes, workspace.published.get(name)
    if _same(name, content, published):
        changes.pop(name, None)
    else:
        changes[name] = Change(content, changes[name].base if name in changes else fingerprint(published), tab)


def save_text(subject: Subject, name: str, text: str, *, seen: str, tab: str, signature: Signature) -> Saved:
    """`seen` is the fingerprint of the file that the text was edited from, and `tab` names the open editor."""
    content = normalize(text).encode()
    if len(content) > MAX_FILE_BYTES:
        raise StudioError(_("A file can hold %(size)d KB at most. Shorten it.") % {"size": MAX_FILE_BYTES // 1024})
    with editing(subject, signature) as workspace:
        _require_own(workspace, name)
        if kind_of(name) == "image":
            raise StudioError(_("An image cannot be edited as text. Upload it again."))
        draft, current = workspace.draft, workspace.files.get(name)
        draft.rivals = [rival for rival in draft.rivals if not tab or (rival.name, rival.tab) != (name, tab)]
        if _same(name, content, current):
            return Saved(fingerprint(current))
        if seen == fingerprint(current) or (tab and name in draft.changes and draft.changes[name].tab == tab):
            put(workspace, name, content, tab=tab)
            return Saved(workspace.fingerprint(name))
        if fingerprint(content) == seen:
            return Saved(seen)  # A stale editor in which nothing was typed.
        draft.rivals.append(Rival(name, content, tab, signature))
        return Saved(seen, conflict=True)


def remove_file(subject: Subject, name: str, signature: Signature) -> None:
    with editing(subject, signature) as workspace:
        if list(workspace.pages.values()) == [name]:
            raise StudioError(_("This is the only text there is, so it cannot be removed."))
        _require_own(workspace, name)
        if name in workspace.draft.changes:
            set_aside(workspace, signature)
        put(workspace, name, None)


def discard_draft(subject: Subject, signature: Signature) -> None:
    with editing(subject, signature) as workspace:
        set_aside(workspace, signature)
        for rival in workspace.draft.rivals:
            subject.store.record({**workspace.files, rival.name: rival.content}, "set-aside", rival.signature)
        workspace.draft.changes, workspace.draft.rivals = {}, []


def restore_version(subject: Subject, number: int, signature: Signature) -> None:
    """Make the draft what that version was, apart from the files that the studio may not write."""
    with editing(subject, signature) as workspace:
        version = next((each for each in subject.store.versions() if each.number == number), None)
        if version is None:
            raise StudioError(_("There is no such version."))
        set_aside(workspace, signature)
        workspace.draft.changes = {}
        files = subject.store.files_of(version)
        # Removals come first, to make room.
        for name in filter(is_writable, [*(workspace.published.keys() - files.keys()), *files]):
            put(workspace, name, files.get(name))


def set_aside(workspace: Workspace, signature: Signature) -> None:
    """Keep the draft in the history, before something replaces it."""
    if workspace.draft.changes:
        workspace.subject.store.record(workspace.files, "set-aside", signature)


def _require_own(workspace: Workspace, name: str) -> None:
    require_writable(name)
    if workspace.subject.kind == "course" and kind_of(name) != "page":
        raise StudioError(_("A course has only its text, in en.md and es.md."))


def _same(name: str, one: bytes | None, other: bytes | None) -> bool:
    """Opening a file saved as UTF-16, or with CRLF, does not make a draft of it."""
    if one is None or other is None or kind_of(name) == "image":
        return one == other
    return one == other or (text_of(one) == text_of(other) and "\ufffd" not in text_of(one))
