"""Renaming, moving and reordering lessons. These change no id, and learners see them at once."""

import re
from collections.abc import Mapping
from pathlib import Path

from django.utils.translation import gettext as _

from academy.authoring.scaffold import course_directory, next_lesson_directory
from academy.authoring.studio.drafts import editing
from academy.authoring.studio.errors import StudioError
from academy.authoring.studio.folders import replace_pages
from academy.authoring.studio.names import language_of
from academy.authoring.studio.publishing import write_published
from academy.authoring.studio.rewording import Edit, edited_pages, follow_in_draft, with_links_moved, with_title
from academy.authoring.studio.store import Signature
from academy.authoring.studio.subjects import Kind, Subject, drafted_ids, files_in, locked
from academy.content.folders import slug_of
from academy.content.front_matter import is_id
from academy.content.library import Library
from academy.content.links import GLOSSARY_FOLDER
from academy.content.stamps import folders_in

_NUMBER = re.compile(r"^\d+[-_. ]+(?=.)")
_KINDS: tuple[Kind, ...] = ("lesson", "course")


def retitle(subject: Subject, titles: Mapping[str, str], signature: Signature) -> None:
    """`titles` is by language. Nothing else in the draft is published."""

    def edit(language: str, text: str) -> str:
        title = " ".join(titles.get(language, "").split())
        return with_title(text, title) if title else text

    with editing(subject, signature) as workspace:
        pages = edited_pages({name: each for name, each in workspace.published.items() if language_of(name)}, edit)
        if pages:
            write_published(workspace, pages, "renamed", signature)
        follow_in_draft(workspace, pages, edit)


def relocate(subject: Subject, signature: Signature, *, course_id: str = "", slug: str = "") -> None:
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
            _move(subject.library, {old: next_lesson_directory(course, slug or slug_of(old))})
        elif slug:
            number = _NUMBER.match(old.name)
            _move(subject.library, {old: course / f"{number[0] if number else ''}{slug}"})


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
    drafts = [Subject(library, kind, each).read() for kind in _KINDS for each in drafted_ids(kind)]
    homes = {workspace.subject: workspace.home for workspace in drafts}
    folders = [library.root / GLOSSARY_FOLDER]
    for course, lessons in library.folders():
        folders += [course.course.directory, *(lesson.directory for lesson in lessons)]
    mended: dict[Path, dict[str, bytes]] = {}
    with library.changing():
        _rename_all(moves)
        for old in folders:
            new = moves.get(old, old)
            mended[old] = edited_pages(files_in(new, "course"), _following(old, moves))
            replace_pages(new, mended[old])
    for workspace in drafts:
        home, before = homes[workspace.subject], dict(workspace.draft.changes)
        follow_in_draft(workspace, mended.get(home, {}), _following(home, moves))
        if workspace.draft.changes != before and workspace.draft.signature:
            workspace.subject.store.save_draft(workspace.draft, workspace.draft.signature)


def _following(home: Path, moves: Mapping[Path, Path]) -> Edit:
    return lambda _language, text: with_links_moved(text, home, moves)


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
