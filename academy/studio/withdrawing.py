"""Taking a lesson or an empty course off the site, and putting it back.

The folder stays whole, under a name that begins with an underscore, which the library skips. Learners' records are
not touched, and the history keeps the id from being used again.
"""

from itertools import takewhile
from pathlib import Path

from django.utils.translation import gettext as _

from academy.authoring.scaffold import next_lesson_directory
from academy.content.files import folders_in
from academy.content.folders import slug_of
from academy.content.front_matter import is_id
from academy.content.library import Library
from academy.studio.drafts import Seen, discard_draft
from academy.studio.errors import StudioError
from academy.studio.store import Signature
from academy.studio.workspace import Kind, Subject, drafted_ids, files_in, locked

# The whole name is this, the id, a dot and the folder's own name. An id holds no dot.
_PREFIX = "_withdrawn."


def withdraw(subject: Subject, signature: Signature, seen: Seen | None = None) -> None:
    """Hide the published folder. It and the draft both go into the history."""
    with locked():
        subject.library.refresh()
        if withdrawn_folder(subject):
            return
        workspace = subject.read()
        directory = workspace.directory
        if directory is None:
            raise StudioError(_("This was never published. To remove it, discard the draft under Changes."))
        if subject.kind == "course" and has_lessons(subject):
            raise StudioError(_("This course still has lessons. Move, withdraw or discard them first."))
        discard_draft(subject, signature, seen)
        with subject.library.changing():
            directory.rename(directory.with_name(f"{_PREFIX}{subject.id}.{directory.name}"))
        subject.store.record(workspace.published, "withdrawn", signature)


def put_back(subject: Subject, signature: Signature) -> None:
    """Publish a withdrawn folder again. A lesson goes last in its course if its number has been taken."""
    with locked():
        subject.library.refresh()
        if subject.directory():
            return
        folder = withdrawn_folder(subject)
        if folder is None:
            raise StudioError(_("Its folder cannot be found. If its course was withdrawn too, put that back first."))
        home = folder.with_name(folder.name.removeprefix(f"{_PREFIX}{subject.id}."))
        if subject.kind == "lesson" and any(_number(other) == _number(home) for other in folders_in(home.parent)):
            home = next_lesson_directory(home.parent, slug_of(home))
        if home.exists():
            raise StudioError(_("There is already a folder called %(name)s. Rename one of them.") % {"name": home.name})
        with subject.library.changing():
            folder.rename(home)
        subject.store.record(files_in(home, subject.kind), "published", signature)


def has_lessons(course: Subject) -> bool:
    """Whether a course has a lesson, published or not."""
    directory = course.directory()
    drafts = (Subject(course.library, "lesson", each).read() for each in drafted_ids("lesson"))
    return bool(directory and folders_in(directory)) or any(each.draft.course_id == course.id for each in drafts)


def withdrawn_folder(subject: Subject) -> Path | None:
    return withdrawn_folders(subject.library, subject.kind).get(subject)


def withdrawn_folders(library: Library, kind: Kind) -> dict[Subject, Path]:
    parents = library.roots if kind == "course" else [folder.course.directory for folder, _own in library.folders()]
    found = {path.name.split(".")[1]: path for parent in parents for path in sorted(parent.glob(f"{_PREFIX}*.*"))}
    subjects = {Subject(library, kind, each): path for each, path in found.items() if is_id(each)}
    return {subject: path for subject, path in subjects.items() if subject.directory() is None}


def _number(folder: Path) -> str:
    return "".join(takewhile(str.isdigit, folder.name))
