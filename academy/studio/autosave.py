"""Saving the text of an open editor into the draft, when others may have changed the file meanwhile.

A merge needs the version that the text was edited from. Those versions are kept in Django's cache. If one has gone,
the text is kept as a rival to be compared, so the cache is never what keeps it safe.
"""

from dataclasses import dataclass

from django.core.cache import cache
from django.utils.translation import gettext as _

from academy.content.files import MAX_FILE_BYTES, normalize
from academy.studio.drafts import editing, put, require_editable, require_space
from academy.studio.errors import StudioError
from academy.studio.filenames import kind_of
from academy.studio.merging import merge
from academy.studio.store import Change, Rival, Signature, fingerprint
from academy.studio.workspace import Subject, Workspace, locked, same_content, text_of

# A save that deletes or replaces more than this is not ordinary typing, so the history keeps the text before it.
_TYPING_BYTES = 200
_CACHE_SECONDS = 7 * 24 * 60 * 60


@dataclass(frozen=True)
class Saved:
    # The fingerprint that the editor should send with its next save.
    seen: str
    # The text clashes with a newer version, and was kept beside it.
    conflict: bool = False
    # The file now also holds edits that the editor has not got.
    merged: bool = False


@dataclass(frozen=True)
class _LastSave:
    """A tab's latest text that went into the draft, and what the tab sent with it."""

    content: bytes
    seen: str
    serial: int


def remember_shown(content: bytes | None) -> None:
    """Keep a version that an editor is being given, as the base for merging its edits."""
    if content is not None:
        cache.set(_shown_key(fingerprint(content)), content, _CACHE_SECONDS)


def save_text(
    subject: Subject, name: str, text: str, *, seen: str, tab: str, signature: Signature, serial: int = 0
) -> Saved:
    """Save an editor's text. `seen` is the fingerprint of the version that it was edited from.

    `tab` identifies the editor, and `serial` rises with its edits, so that a late request cannot undo a later one.
    """
    content = normalize(text).encode()
    if len(content) > MAX_FILE_BYTES:
        raise StudioError(_("A file can hold %(size)d KB at most. Shorten it.") % {"size": MAX_FILE_BYTES // 1024})
    require_editable(subject, name)
    if kind_of(name) == "image":
        raise StudioError(_("An image cannot be edited as text. Upload it again."))
    key = "studio:saved:" + fingerprint(f"{subject.kind} {subject.id} {name} {tab} {signature.author_id}".encode())
    with locked():
        last: _LastSave | None = cache.get(key) if tab else None
        if not subject.exists():
            _keep_in_history(subject.read(), name, content, signature)
            raise StudioError(_("This has been withdrawn or discarded. Your text was put in its history."))
        if last and serial < last.serial:
            _keep_in_history(subject.read(), name, content, signature)
            return Saved(seen)
        with editing(subject, signature) as workspace:
            base = _base(workspace, name, content, seen, last)
            saved = _save(workspace, Rival(name, content, tab, signature, base), seen)
        if not saved.conflict:
            cache.set(key, _LastSave(content, seen, serial), _CACHE_SECONDS)
    return saved


def _base(workspace: Workspace, name: str, content: bytes, seen: str, last: _LastSave | None) -> bytes | None:
    """The version that the text was edited from, if it can be found."""
    if seen == workspace.fingerprint(name):
        return workspace.files.get(name)
    if last and seen in (last.seen, fingerprint(last.content)):
        # If `seen` has not moved, the tab missed the reply to its last save, and has typed on from that text.
        return last.content
    for known in (content, workspace.published.get(name)):
        if fingerprint(known) == seen:
            return known
    return workspace.subject.store.content(seen) or cache.get(_shown_key(seen))


def _shown_key(seen: str) -> str:
    # Hashed again, because a form can send anything.
    return f"studio:shown:{fingerprint(seen.encode())}"


def _save(workspace: Workspace, text: Rival, seen: str) -> Saved:
    draft, name = workspace.draft, text.name
    current, change = workspace.files.get(name), draft.changes.get(name)
    for rival in [each for each in draft.rivals if text.tab and (each.name, each.tab) == (name, text.tab)]:
        draft.rivals.remove(rival)
        if _continues(text, rival):
            draft.continued.append(rival)

    if same_content(name, text.content, current):
        return Saved(fingerprint(current))
    if seen == fingerprint(current) or (current is not None and same_content(name, text.base_content, current)):
        if change and _continues(text, change):
            draft.continued.append(change)
        put(workspace, name, text.content, text.signature, tab=text.tab)
        return Saved(workspace.fingerprint(name))
    if (merged := _merged(text, current)) is None:
        require_space(workspace)
        draft.rivals.append(text)
        return Saved(seen, conflict=True)
    if not same_content(name, merged, current):
        # The tab has not seen the whole of the result, unless the rest of it was published or its own.
        put(workspace, name, merged, text.signature, tab=text.tab if not change or change.tab == text.tab else "")
    return Saved(workspace.fingerprint(name), merged=True)


def _merged(text: Rival, current: bytes | None) -> bytes | None:
    if text.base_content is None or current is None:
        return None
    merged = merge(text_of(text.base_content), text_of(current), text.content.decode())
    return merged.encode() if merged is not None and len(merged.encode()) <= MAX_FILE_BYTES else None


def _continues(text: Rival, earlier: Change | Rival) -> bool:
    """Whether the text is its author's ordinary typing on from an earlier one."""
    old, new = earlier.content or b"", text.content
    start = _common_prefix(old, new)
    removed = len(old) - start - _common_prefix(old[start:][::-1], new[start:][::-1])
    allowed = _TYPING_BYTES if text.tab and earlier.tab == text.tab else 0
    return earlier.signature.author_id == text.signature.author_id and removed <= allowed


def _common_prefix(one: bytes, other: bytes) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _keep_in_history(workspace: Workspace, name: str, content: bytes, signature: Signature) -> None:
    require_space(workspace)
    store = workspace.subject.store
    latest = next(store.versions(), None)
    files = workspace.files or (store.files_of(latest) if latest else {})
    store.record({**files, name: content}, "set-aside", signature)
