"""Renaming, moving and reordering lessons. No id changes, and learners see the result at once."""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from django.utils.translation import gettext as _

from academy.authoring.scaffold import course_directory, next_lesson_directory
from academy.content.files import decode, entries_of, folders_in
from academy.content.folders import SHARED_SUPPORT, slug_of
from academy.content.front_matter import is_id, read_front_matter
from academy.content.library import Library
from academy.content.links import GLOSSARY_FOLDER
from academy.content.records import ContentError
from academy.studio.atomic_writes import replace_pages
from academy.studio.drafts import editing, require_space
from academy.studio.errors import StudioError
from academy.studio.filenames import kind_of, language_of
from academy.studio.publishing import write_published
from academy.studio.store import Signature, fingerprint
from academy.studio.workspace import Kind, Subject, Workspace, drafted_ids, files_in, locked, text_of

_NUMBER = re.compile(r"^\d+[-_. ]+(?=.)")
_KINDS: tuple[Kind, ...] = ("lesson", "course")

# From a page's language and text to its new text.
Edit = Callable[[str, str], str]

_RELATIVE_LINK = re.compile(r"(?P<before>\]\(|^ {0,3}\[[^]\n]+\]: *)(?P<path>[\w.][\w./-]*/[\w./-]*)", re.MULTILINE)


def rename_lesson(
    subject: Subject, signature: Signature, *, titles: Mapping[str, str], course_id: str, slug: str
) -> None:
    """Change a lesson's titles, its course and its folder's name. An empty value leaves that one as it is."""
    with locked():
        workspace = subject.read()
        require_space(workspace)
        for language, name in workspace.pages.items():
            if titles.get(language):
                _require_title(name, workspace.published.get(name, workspace.files[name]))
        _relocate(subject, signature, course_id=course_id, slug=slug)
        _retitle(subject, titles, signature)


def _retitle(subject: Subject, titles: Mapping[str, str], signature: Signature) -> None:
    """Change the title in each language, in the published pages and in the draft."""

    def edit(language: str, text: str) -> str:
        title = " ".join(titles.get(language, "").split())
        return with_title(text, title) if title else text

    with editing(subject, signature) as workspace:
        pages = _edited_pages({name: each for name, each in workspace.published.items() if language_of(name)}, edit)
        if pages:
            write_published(workspace, pages, "renamed", signature)
        _follow_in_draft(workspace, pages, edit)


def _relocate(subject: Subject, signature: Signature, *, course_id: str = "", slug: str = "") -> None:
    """Give the lesson's folder another name, or put it at the end of another course, or both."""
    if slug and not is_id(slug):
        raise StudioError(_("Use lower-case letters, digits, hyphens and underscores."))
    with locked():
        workspace = subject.read()
        old, course = workspace.directory, course_directory(subject.library, course_id or workspace.draft.course_id)
        if course is None:
            raise StudioError(_("There is no such course."))
        if old is None:
            with editing(subject, signature) as unpublished:
                unpublished.draft.course_id = course_id or unpublished.draft.course_id
        elif course != old.parent:
            _require_shared_support(workspace, old.parent, course)
            _move(subject.library, {old: next_lesson_directory(course, slug or slug_of(old))})
        elif slug:
            number = _NUMBER.match(old.name)
            _move(subject.library, {old: course / f"{number[0] if number else ''}{slug}"})


def _require_shared_support(workspace: Workspace, old: Path, new: Path) -> None:
    """A lesson that left the modules which it imports behind would stop working for its learners."""
    text = "\n".join(text_of(content) for name, content in workspace.published.items() if kind_of(name) != "image")
    for entry in entries_of(old / SHARED_SUPPORT):
        name = re.escape(entry.name.removesuffix(".py"))
        is_used = re.search(rf"""\b(from|import) {name}\b|["']{name}[./"']""", text)
        is_own = any(each.split("/")[:2] == ["support", entry.name] for each in workspace.published)
        if is_used and not is_own and not (new / SHARED_SUPPORT / entry.name).exists():
            message = _(
                "This lesson uses %(name)s, which its course shares. Copy it into the lesson's support folder first."
            )
            raise StudioError(message % {"name": f"{SHARED_SUPPORT}/{entry.name}"})


def reorder(subject: Subject, position: int) -> None:
    """Put the lesson at that place in its course, counted from 1, by numbering the folders afresh."""
    with locked():
        directory = subject.directory()
        if directory is None:
            raise StudioError(_("Publish the lesson first. It joins the end of its course."))
        folders = [folder for folder in folders_in(directory.parent) if folder != directory]
        folders.insert(max(position, 1) - 1, directory)
        moves = {old: old.with_name(f"{n:02}-{_NUMBER.sub('', old.name)}") for n, old in enumerate(folders, 1)}
        _move(subject.library, moves)


def _move(library: Library, moves: Mapping[Path, Path]) -> None:
    moves = {old: new for old, new in moves.items() if old != new}
    if taken := next((new for new in moves.values() if new.exists()), None):
        raise StudioError(_("There is already a folder called %(name)s. Rename one of them.") % {"name": taken.name})
    folders = [library.root / GLOSSARY_FOLDER]
    for course, lessons in library.folders():
        folders += [course.course.directory, *(lesson.directory for lesson in lessons)]
    with ExitStack() as stack:
        subjects = [Subject(library, kind, each) for kind in _KINDS for each in drafted_ids(kind)]
        drafts = [stack.enter_context(editing(subject, None)) for subject in subjects]
        homes = [workspace.home for workspace in drafts]
        mended: dict[Path, dict[str, bytes]] = {}
        with library.changing():
            _rename_all(moves)
            for old in folders:
                new = moves.get(old, old)
                mended[old] = _edited_pages(files_in(new, "course"), _following(old, moves))
                replace_pages(new, mended[old])
        for workspace, home in zip(drafts, homes, strict=True):
            _follow_in_draft(workspace, mended.get(home, {}), _following(home, moves))


def _following(home: Path, moves: Mapping[Path, Path]) -> Edit:
    return lambda _language, text: _with_links_moved(text, home, moves)


def _rename_all(moves: Mapping[Path, Path]) -> None:
    done = []
    try:
        for old, new in moves.items():
            old.rename(new)
            done.append(old)
    except OSError:
        for old in reversed(done):
            moves[old].rename(old)
        raise


def _require_title(name: str, content: bytes) -> None:
    with suppress(ContentError):
        if "title" in read_front_matter(decode(content), Path()).entries:
            return
    raise StudioError(_("The title at the top of %(name)s cannot be read. Mend it in the editor.") % {"name": name})


def _edited_pages(pages: Mapping[str, bytes | None], edit: Edit) -> dict[str, bytes]:
    """Apply an edit to pages, and return those that changed. A damaged file is skipped."""
    changed = {}
    for name, content in pages.items():
        try:
            if content is not None and (text := edit(name[:-3].lower(), decode(content))) != text_of(content):
                changed[name] = text.encode()
        except ContentError:
            continue
    return changed


def _follow_in_draft(workspace: Workspace, published: Mapping[str, bytes], edit: Edit) -> None:
    """Make the same edit in the draft. `published` holds what the edit made of the published pages."""
    changes = workspace.draft.changes
    own = {name: changes[name].content for name in workspace.pages.values() if name in changes}
    edited = _edited_pages(own, edit)
    for name in changes.keys() & (edited.keys() | published.keys()):
        change = replace(changes[name], content=edited.get(name, changes[name].content))
        if name in published and change.base == fingerprint(workspace.published.get(name)):
            change = replace(change, base=fingerprint(published[name]), base_content=published[name])
        changes[name] = change


def with_title(text: str, title: str) -> str:
    """Replace the title in a page's front matter. Raises ContentError if that cannot be read."""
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


def _with_links_moved(text: str, home: Path, moves: Mapping[Path, Path]) -> str:
    """Rewrite the relative links of a page that was in `home`, so that they follow the moved folders."""

    def moved(path: Path) -> Path:
        old = next((folder for folder in (path, *path.parents) if folder in moves), None)
        return moves[old] / path.relative_to(old) if old else path

    def mend(link: re.Match[str]) -> str:
        target = moved(Path(os.path.normpath(home / link["path"])))
        if not target.exists() or target == Path(os.path.normpath(moved(home) / link["path"])):
            return link[0]
        return link["before"] + Path(os.path.relpath(target, moved(home))).as_posix()

    return _RELATIVE_LINK.sub(mend, text)
