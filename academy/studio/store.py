"""The draft and the history of one lesson or course, as files in the data folder.

Contents are kept under their digests, and a small JSON file, written last, names them. So a crash leaves the earlier
state whole, and no name that an author chose is ever a path here.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from academy.authoring.atomic_files import write_atomically

Files = Mapping[str, bytes]
# "found" is what the studio was about to replace and had not published itself. "set-aside" was never published.
Event = Literal["published", "renamed", "found", "set-aside"]


def fingerprint(content: bytes | None) -> str:
    """Empty for a file that does not exist."""
    return "" if content is None else hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Signature:
    author_id: int | None
    at: datetime


@dataclass(frozen=True)
class Change:
    # None removes the file.
    content: bytes | None
    # The fingerprint of the published file that the change was made to.
    base: str
    # The open editor that made it, which may go on changing it without having heard back.
    tab: str = ""


@dataclass(frozen=True)
class Rival:
    """Text from an editor that had not seen the file's latest version. It waits to be compared."""

    name: str
    content: bytes
    tab: str
    signature: Signature


@dataclass
class Draft:
    changes: dict[str, Change] = field(default_factory=dict)
    rivals: list[Rival] = field(default_factory=list)
    # Where a lesson that has no folder yet will go.
    course_id: str = ""
    signature: Signature | None = None

    def __bool__(self) -> bool:
        return bool(self.changes or self.rivals)


@dataclass(frozen=True)
class Version:
    number: int
    event: Event
    signature: Signature
    fingerprints: Mapping[str, str]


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
                (contents / each["content"]).read_bytes() if each["content"] else None, each["base"], each["tab"]
            )
            for name, each in data["changes"].items()
        }
        rivals = [
            Rival(each["name"], (contents / each["content"]).read_bytes(), each["tab"], _signature_in(each))
            for each in data["rivals"]
        ]
        return Draft(changes, rivals, data["course"], _signature_in(data))

    def save_draft(self, draft: Draft, signature: Signature) -> None:
        contents = [*(change.content for change in draft.changes.values()), *(each.content for each in draft.rivals)]
        kept = _keep(self.folder / "draft", contents)
        changes = {
            name: {"content": fingerprint(change.content), "base": change.base, "tab": change.tab}
            for name, change in draft.changes.items()
        }
        rivals = [
            {"name": each.name, "content": fingerprint(each.content), "tab": each.tab, **_signed(each.signature)}
            for each in draft.rivals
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

    def versions(self) -> list[Version]:
        """Newest first."""
        found = {int(path.stem): json.loads(path.read_bytes()) for path in self.folder.glob("history/[0-9]*.json")}
        return [
            Version(number, found[number]["event"], _signature_in(found[number]), found[number]["files"])
            for number in sorted(found, reverse=True)
        ]

    def files_of(self, version: Version) -> Files:
        return {name: (self.folder / "contents" / key).read_bytes() for name, key in version.fingerprints.items()}

    def record(self, files: Files, event: Event, signature: Signature) -> None:
        _keep(self.folder / "contents", files.values())
        number = max((version.number for version in self.versions()), default=0) + 1
        _write(self.folder / "history" / f"{number}.json", event=event, files=fingerprints(files), **_signed(signature))


def fingerprints(files: Files) -> dict[str, str]:
    return {name: fingerprint(content) for name, content in files.items()}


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


def _signed(signature: Signature) -> dict[str, object]:
    return {"author": signature.author_id, "at": signature.at.isoformat()}


def _signature_in(data: Mapping[str, Any]) -> Signature:
    return Signature(data["author"], datetime.fromisoformat(data["at"]))
