"""Two texts for one file, and the author's choice between them. The history keeps both."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from django.utils.translation import gettext as _

from academy.studio.drafts import editing, put, set_aside
from academy.studio.errors import StudioError
from academy.studio.filenames import kind_of
from academy.studio.store import Rival, Signature, fingerprint
from academy.studio.workspace import Subject, Workspace, text_of

Choice = Literal["mine", "theirs", "both"]

_OPENING, _MIDDLE, _CLOSING = "<<<<<<< (1)", "=======", ">>>>>>> (2)"
MARKER = re.compile(f"^({re.escape(_OPENING)}|{re.escape(_CLOSING)})$", re.MULTILINE)


@dataclass(frozen=True)
class Conflict:
    name: str
    # What got there first: the published file, or for a rival, the draft. None where the file was removed.
    theirs: bytes | None
    mine: bytes | None
    rival: Rival | None = None

    @property
    def key(self) -> str:
        """Changes with either text, so that a choice applies only to what was compared."""
        return fingerprint(f"{self.name} {fingerprint(self.theirs)} {fingerprint(self.mine)}".encode())

    @property
    def combinable(self) -> bool:
        return kind_of(self.name) != "image" and None not in (self.theirs, self.mine)


def conflicts_in(workspace: Workspace) -> list[Conflict]:
    overtaken = [
        Conflict(name, workspace.published.get(name), change.content)
        for name, change in workspace.draft.changes.items()
        if change.base != fingerprint(workspace.published.get(name))
    ]
    rivals = [
        Conflict(each.name, workspace.files.get(each.name), each.content, each) for each in workspace.draft.rivals
    ]
    return rivals + overtaken


def resolve_conflict(subject: Subject, key: str, choice: Choice, signature: Signature) -> str:
    """Returns the file's name."""
    with editing(subject, signature) as workspace:
        conflict = next((each for each in conflicts_in(workspace) if each.key == key), None)
        if conflict is None:
            raise StudioError(_("The file changed again while you were comparing. Have another look."))
        draft, name = workspace.draft, conflict.name
        set_aside(workspace, signature)
        if rival := conflict.rival:
            subject.store.record({**workspace.files, name: rival.content}, "set-aside", rival.signature)
            draft.rivals.remove(rival)
        else:
            draft.changes[name] = replace(draft.changes[name], base=fingerprint(conflict.theirs))
        if choice == "both" and conflict.combinable:
            put(workspace, name, "\n".join(_combine(text_of(conflict.theirs), text_of(conflict.mine))).encode())
        else:
            put(workspace, name, conflict.theirs if choice == "theirs" else conflict.mine)
        return name


def _combine(theirs: str, mine: str) -> Iterator[str]:
    first, second = theirs.split("\n"), mine.split("\n")
    for tag, start, end, other_start, other_end in difflib.SequenceMatcher(None, first, second).get_opcodes():
        if tag == "equal":
            yield from first[start:end]
        else:
            yield from [_OPENING, *first[start:end], _MIDDLE, *second[other_start:other_end], _CLOSING]
