"""New lessons, courses and files, each started from something that already passes its checks."""

from django.utils.translation import gettext as _

from academy.authoring import scaffold
from academy.content.library import Library
from academy.content.links import GLOSSARY_FOLDER
from academy.content.text import Text
from academy.studio.drafts import editing, put
from academy.studio.errors import StudioError
from academy.studio.filenames import EXERCISE_FILES, kind_of, require_room, require_writable
from academy.studio.store import Signature
from academy.studio.workspace import Kind, Subject, Workspace, locked, text_of

_TASK, _FAQ = "<!-- task -->", "<!-- faq -->"
_WRONG_ANSWER_HEADER = "# fails: \n# en: \n# es: \n"


def id_is_taken(library: Library, kind: Kind, wanted: str) -> bool:
    """An id that the studio has ever seen published stays taken, even when its folder is gone."""
    subject = Subject(library, kind, wanted)
    return (
        subject.exists()
        or (kind == "course" and wanted == GLOSSARY_FOLDER)
        or any(version.event != "set-aside" for version in subject.store.versions())
    )


def start_lesson(
    library: Library, course_id: str, lesson_id: str, title: Text, *, exercise: bool, signature: Signature
) -> Subject:
    """A draft, which has no folder until it is published."""
    subject = Subject(library, "lesson", lesson_id)
    with editing(subject, signature) as workspace:
        _require_free(subject)
        workspace.draft.course_id = course_id
        for name, text in scaffold.lesson_files(lesson_id, title, exercise=exercise).items():
            put(workspace, name, text.encode())
    return subject


def start_course(library: Library, course_id: str, title: Text, signature: Signature) -> Subject:
    """Its folder is made at once. Learners see a course only when it has a lesson."""
    subject = Subject(library, "course", course_id)
    with locked():
        _require_free(subject)
        try:
            scaffold.create_course(library, course_id, title)
        except scaffold.ScaffoldError as error:
            raise StudioError(str(error)) from error
        subject.store.record(subject.read().published, "published", signature)
    return subject


def add_file(subject: Subject, name: str, signature: Signature) -> None:
    """A translation starts as a copy of the other language, and a wrong answer as a copy of the starter."""
    with editing(subject, signature) as workspace:
        require_writable(name)
        require_room(name, workspace.files)
        if kind_of(name) == "image":
            raise StudioError(_("An image cannot be edited as text. Upload it again."))
        put(workspace, name, _first_text(workspace, name).encode())


def add_exercise(subject: Subject, signature: Signature) -> None:
    """The example's files, and its task and hints in each page that has no task."""
    example = scaffold.lesson_files(subject.id)
    with editing(subject, signature) as workspace:
        if any(name in workspace.files for name in EXERCISE_FILES):
            raise StudioError(_("This lesson already has an exercise."))
        for name, text in example.items():
            if kind_of(name) == "exercise" and name not in workspace.files:
                put(workspace, name, text.encode())
        for language, name in workspace.pages.items():
            text, model = text_of(workspace.files[name]), example[f"{language}.md"]
            if _TASK not in text:
                task = model[model.index(_TASK) : model.index(_FAQ)]
                put(workspace, name, f"{text.rstrip()}\n\n{task.rstrip()}\n".encode())


def _first_text(workspace: Workspace, name: str) -> str:
    if kind_of(name) == "page":
        return next((text_of(workspace.files[other]) for other in workspace.pages.values()), "")
    return _WRONG_ANSWER_HEADER + text_of(workspace.files.get("starter.py")) if name.startswith("wrong/") else ""


def _require_free(subject: Subject) -> None:
    subject.library.refresh()
    if id_is_taken(subject.library, subject.kind, subject.id):
        raise StudioError(_("This id is in use, or once was. Choose another."))
