"""The draft and the history of one lesson or course, as files in the data folder.

Contents are kept under their digests, and a small JSON file, written last, names them. So a crash leaves the earlier
state whole, and no name that an author chose is ever a path here.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from academy.authoring.atomic_files import write_atomically

Files = Mapping[str, bytes]
# "found" is what the studio was about to replace and had not published itself. "set-aside" was never published.
Event = Literal["published", "renamed", "found", "set-aside", "withdrawn"]

_DISK_BLOCK = 4096


def fingerprint(content: bytes | None) -> str:
    """The SHA-256 digest of a file, or "" for one that does not exist."""
    return "" if content is None else hashlib.sha256(content).hexdigest()


def fingerprints(files: Files) -> dict[str, str]:
    return {name: fingerprint(content) for name, content in files.items()}


@dataclass(frozen=True)
class Signature:
    author_id: int | None
    at: datetime


@dataclass(frozen=True)
class Change:
    """One file of a draft that differs from the published one."""

    # None removes the file.
    content: bytes | None
    # Who wrote it. A mechanical edit, such as a link that follows a folder, leaves this as it was.
    signature: Signature
    # The fingerprint of the published file that the change was made to.
    base: str
    # That file, for a three-way merge. Release 1.0.0 did not store it.
    base_content: bytes | None = None
    # The browser tab in which it was typed.
    tab: str = ""


@dataclass(frozen=True)
class Rival:
    """Text that could not be merged with a newer version of its file. It waits to be compared with it."""

    name: str
    content: bytes
    tab: str
    signature: Signature
    # The version that it was edited from, if known.
    base_content: bytes | None = None


@dataclass
class Draft:
    changes: dict[str, Change] = field(default_factory=dict)
    rivals: list[Rival] = field(default_factory=list)
    # Where a lesson that has no folder yet will go.
    course_id: str = ""
    # The latest edit of any kind.
    signature: Signature | None = None
    # Texts that their own author has just typed on from, which the history need not keep. This is not stored.
    continued: list[Change | Rival] = field(default_factory=list, compare=False)

    def __bool__(self) -> bool:
        return bool(self.changes or self.rivals)


@dataclass(frozen=True)
class Version:
    number: int
    event: Event
    signature: Signature
    fingerprints: Mapping[str, str]
    # Who else wrote in a draft that was set aside.
    coauthor_ids: Sequence[int | None] = ()


@dataclass(frozen=True)
class Store:
    folder: Path

    def has_draft(self) -> bool:
        return (self.folder / "draft.json").exists()

    def draft(self) -> Draft:
        if not self.has_draft():
            return Draft()
        data, contents = json.loads((self.folder / "draft.json").read_bytes()), self.folder / "draft"
        changes = {
            name: Change(
                content=(contents / each["content"]).read_bytes() if each["content"] else None,
                # Release 1.0.0 signed only the draft as a whole.
                signature=_signature_in(each if "at" in each else data),
                base=each["base"],
                base_content=self.content(each["base"]),
                tab=each["tab"],
            )
            for name, each in data["changes"].items()
        }
        rivals = [
            Rival(
                name=each["name"],
                content=(contents / each["content"]).read_bytes(),
                tab=each["tab"],
                signature=_signature_in(each),
                base_content=self.content(each.get("base", "")),
            )
            for each in data["rivals"]
        ]
        return Draft(changes, rivals, data["course"], _signature_in(data))

    def save_draft(self, draft: Draft, signature: Signature) -> None:
        """Replace the draft. Only `drafts.editing` may call this, because it first keeps what would be lost."""
        texts: list[Change | Rival] = [*draft.changes.values(), *draft.rivals]
        kept = _keep(self.folder / "draft", [part for each in texts for part in (each.content, each.base_content)])
        changes = {name: {**_described(each), "base": each.base} for name, each in draft.changes.items()}
        rivals = [
            {**_described(each), "name": each.name, "base": fingerprint(each.base_content)} for each in draft.rivals
        ]
        if draft:
            _write(
                self.folder / "draft.json", changes=changes, rivals=rivals, course=draft.course_id, **_signed(signature)
            )
        else:
            (self.folder / "draft.json").unlink(missing_ok=True)
        for path in (self.folder / "draft").iterdir():
            if path.name not in kept:
                path.unlink()

    def content(self, key: str) -> bytes | None:
        """The file with that fingerprint, if the draft or the history holds it."""
        if not re.fullmatch(r"[0-9a-f]{64}", key):
            return None
        paths = (self.folder / part / key for part in ("draft", "contents"))
        return next((path.read_bytes() for path in paths if path.exists()), None)

    def version_numbers(self) -> list[int]:
        """Newest first."""
        return sorted((int(path.stem) for path in self.folder.glob("history/[0-9]*.json")), reverse=True)

    def version(self, number: int) -> Version:
        data = json.loads((self.folder / "history" / f"{number}.json").read_bytes())
        return Version(number, data["event"], _signature_in(data), data["files"], data.get("coauthors", ()))

    def versions(self) -> Iterator[Version]:
        """Newest first, each read when it is reached."""
        return map(self.version, self.version_numbers())

    def last_published(self) -> Version | None:
        """The latest version that learners have had."""
        return next((each for each in self.versions() if each.event != "set-aside"), None)

    def files_of(self, version: Version) -> Files:
        return {name: (self.folder / "contents" / key).read_bytes() for name, key in version.fingerprints.items()}

    def record(self, files: Files, event: Event, signature: Signature, coauthor_ids: Sequence[int | None] = ()) -> None:
        """Add a version to the history. A draft is not set aside when the latest version already holds it."""
        latest, keys = next(self.versions(), None), fingerprints(files)
        if event == "set-aside" and latest and latest.fingerprints == keys:
            return
        _keep(self.folder / "contents", files.values())
        path = self.folder / "history" / f"{latest.number + 1 if latest else 1}.json"
        _write(path, event=event, files=keys, coauthors=coauthor_ids, **_signed(signature))

    def size(self) -> int:
        """About how many bytes of disk it takes."""
        return sum(max(path.stat().st_size, _DISK_BLOCK) for path in self.folder.glob("*/*"))


def _keep(folder: Path, contents: Iterable[bytes | None]) -> set[str]:
    folder.mkdir(parents=True, exist_ok=True)
    named = {fingerprint(content): content for content in contents if content is not None}
    for key, content in named.items():
        if not (folder / key).exists():
            write_atomically(folder / key, content)
    return set(named)


def _write(path: Path, **data: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(data, indent=1).encode())


def _described(text: Change | Rival) -> dict[str, object]:
    return {"content": fingerprint(text.content), "tab": text.tab, **_signed(text.signature)}


def _signed(signature: Signature) -> dict[str, object]:
    return {"author": signature.author_id, "at": signature.at.isoformat()}


def _signature_in(data: Mapping[str, Any]) -> Signature:
    return Signature(data["author"], datetime.fromisoformat(data["at"]))
