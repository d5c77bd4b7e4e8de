"""Mechanical edits to pages, made alike to the published text and to its draft so that the two do not conflict."""

import json
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from academy.authoring.studio.store import Change, fingerprint
from academy.authoring.studio.subjects import Workspace, text_of
from academy.content.files import decode
from academy.content.front_matter import read_front_matter
from academy.content.records import ContentError

# From a page's language and text to its new text.
Edit = Callable[[str, str], str]

_RELATIVE_LINK = re.compile(r"(?P<before>\]\(|^ {0,3}\[[^]\n]+\]: *)(?P<path>[\w.][\w./-]*/[\w./-]*)", re.MULTILINE)


def edited_pages(pages: Mapping[str, bytes | None], edit: Edit) -> dict[str, bytes]:
    """Those that the edit changes, by name. A damaged file is left as it is."""
    changed = {}
    for name, content in pages.items():
        try:
            if content is not None and (text := edit(name[:-3].lower(), decode(content))) != text_of(content):
                changed[name] = text.encode()
        except ContentError:
            continue
    return changed


def follow_in_draft(workspace: Workspace, published: Mapping[str, bytes], edit: Edit) -> None:
    """Make the same edit in the draft. `published` holds what the edit made of the published pages."""
    changes = workspace.draft.changes
    own = {name: changes[name].content for name in workspace.pages.values() if name in changes}
    edited = edited_pages(own, edit)
    for name in changes.keys() & (edited.keys() | published.keys()):
        change = changes[name]
        current = name in published and change.base == fingerprint(workspace.published.get(name))
        changes[name] = Change(
            edited.get(name, change.content), fingerprint(published[name]) if current else change.base
        )


def with_title(text: str, title: str) -> str:
    """Raises ContentError."""
    front_matter = read_front_matter(text, Path())
    if "title" not in front_matter.entries or front_matter.text("title") == title:
        return text
    lines, start = text.split("\n"), front_matter.line("title") - 1
    later_keys = {entry.line - 1 for entry in front_matter.entries.values()}
    end = next(
        index
        for index in range(start + 1, len(lines))
        if index in later_keys or re.fullmatch(r"-{3,}|\.{3}|#.*", lines[index].strip())
    )
    margin = lines[start][: -len(lines[start].lstrip())]
    # Quoted, because GitHub reads front matter as strict YAML.
    lines[start:end] = [f"{margin}title: {json.dumps(title, ensure_ascii=False)}"]
    return "\n".join(lines)


def with_links_moved(text: str, home: Path, moves: Mapping[Path, Path]) -> str:
    """The text of a page that was in `home`, with its links following the folders that have moved."""

    def moved(path: Path) -> Path:
        old = next((folder for folder in (path, *path.parents) if folder in moves), None)
        return moves[old] / path.relative_to(old) if old else path

    def mend(link: re.Match[str]) -> str:
        target = moved(Path(os.path.normpath(home / link["path"])))
        if not target.exists() or target == Path(os.path.normpath(moved(home) / link["path"])):
            return link[0]
        return link["before"] + Path(os.path.relpath(target, moved(home))).as_posix()

    return _RELATIVE_LINK.sub(mend, text)
