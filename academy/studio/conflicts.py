"""Two texts for one file, and the author's choice between them. The history keeps both."""

from dataclasses import dataclass, replace
from typing import Literal

from django.utils.translation import gettext as _

from academy.studio.drafts import editing, put, set_aside
from academy.studio.errors import StudioError
from academy.studio.filenames import kind_of
from academy.studio.merging import merge_with_markers
from academy.studio.store import Change, Rival, Signature, fingerprint
from academy.studio.workspace import Subject, Workspace, text_of

Choice = Literal["mine", "theirs", "both"]


@dataclass(frozen=True)
class Conflict:
    name: str
    # What got there first: the published file, or for a rival, the draft. None where the file was removed.
    theirs: bytes | None
    later: Change | Rival

    @property
    def mine(self) -> bytes | None:
        return self.later.content

    @property
    def rival(self) -> Rival | None:
        return self.later if isinstance(self.later, Rival) else None

    @property
    def key(self) -> str:
        """A digest of both texts, so that a choice applies only to what was compared."""
        return fingerprint(f"{self.name} {fingerprint(self.theirs)} {fingerprint(self.mine)}".encode())

    @property
    def combinable(self) -> bool:
        return kind_of(self.name) != "image" and None not in (self.theirs, self.mine)


def conflicts_in(workspace: Workspace) -> list[Conflict]:
    overtaken = [
        Conflict(name, workspace.published.get(name), change)
        for name, change in workspace.draft.changes.items()
        if change.base != fingerprint(workspace.published.get(name))
    ]
    rivals = [Conflict(each.name, workspace.files.get(each.name), each) for each in workspace.draft.rivals]
    return rivals + overtaken


def resolve_conflict(subject: Subject, key: str, choice: Choice, signature: Signature) -> str:
    """Put the chosen text in the draft, and return the file's name."""
    with editing(subject, signature) as workspace:
        conflict = next((each for each in conflicts_in(workspace) if each.key == key), None)
        if conflict is None:
            raise StudioError(_("The file changed again while you were comparing. Have another look."))
        draft, name, later = workspace.draft, conflict.name, conflict.later
        if name in draft.changes:
            # Even if it is the one chosen, so that the history has both sides.
            set_aside(workspace, [draft.changes[name]])
        if isinstance(later, Rival):
            draft.rivals.remove(later)
        else:
            draft.changes[name] = replace(later, base=fingerprint(conflict.theirs), base_content=conflict.theirs)
        if choice == "both" and conflict.combinable:
            combined = merge_with_markers(*map(text_of, (later.base_content, conflict.theirs, later.content)))
            put(workspace, name, combined.encode(), signature)
        elif choice != "theirs":
            put(workspace, name, later.content, later.signature, tab=later.tab)
        elif isinstance(later, Change):
            del draft.changes[name]
        return name
