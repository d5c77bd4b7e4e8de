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
from academy.studio.workspace import Kind, Subject, Workspace, count_stored, locked, text_of

MAX_SUBJECTS = 5000

_TASK, _FAQ = "<!-- task -->", "<!-- faq -->"
_WRONG_ANSWER_HEADER = "# fails: \n# en: \n# es: \n"


def id_is_taken(library: Library, kind: Kind, wanted: str) -> bool:
    """Whether an id is in use. One that the studio has published or withdrawn stays so, even with no folder."""
    subject = Subject(library, kind, wanted)
    return (
        subject.exists()
        or library.hides(wanted)
        or (kind == "course" and wanted == GLOSSARY_FOLDER)
        or subject.store.last_published() is not None
    )


def start_lesson(
    library: Library, course_id: str, lesson_id: str, title: Text, *, exercise: bool, signature: Signature
) -> Subject:
    """Create a lesson as a draft. It has no folder until it is published."""
    subject = Subject(library, "lesson", lesson_id)
    with editing(subject, signature, new=True) as workspace:
        _require_free(subject)
        workspace.draft.course_id = course_id
        for name, text in scaffold.lesson_files(lesson_id, title, exercise=exercise).items():
            put(workspace, name, text.encode(), signature)
    return subject


def start_course(library: Library, course_id: str, title: Text, signature: Signature) -> Subject:
    """Create a course, with its folder. Learners see a course only when it has a lesson."""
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
    """Add a text file. A translation starts as a copy of another language, and a wrong answer as the starter."""
    with editing(subject, signature) as workspace:
        require_writable(name)
        require_room(name, workspace.files)
        if kind_of(name) == "image":
            raise StudioError(_("An image cannot be edited as text. Upload it again."))
        put(workspace, name, _first_text(workspace, name).encode(), signature)


def add_exercise(subject: Subject, signature: Signature) -> None:
    """Add the example exercise's files, and its task and hints to each page that has no task."""
    example = scaffold.lesson_files(subject.id)
    with editing(subject, signature) as workspace:
        if any(name in workspace.files for name in EXERCISE_FILES):
            raise StudioError(_("This lesson already has an exercise."))
        for name, text in example.items():
            if kind_of(name) == "exercise" and name not in workspace.files:
                put(workspace, name, text.encode(), signature)
        for language, name in workspace.pages.items():
            text, model = text_of(workspace.files[name]), example[f"{language}.md"]
            if _TASK not in text:
                task = model[model.index(_TASK) : model.index(_FAQ)]
                put(workspace, name, f"{text.rstrip()}\n\n{task.rstrip()}\n".encode(), signature)


def _first_text(workspace: Workspace, name: str) -> str:
    if kind_of(name) == "page":
        return next((text_of(workspace.files[other]) for other in workspace.pages.values()), "")
    return _WRONG_ANSWER_HEADER + text_of(workspace.files.get("starter.py")) if name.startswith("wrong/") else ""


def _require_free(subject: Subject) -> None:
    subject.library.refresh()
    if id_is_taken(subject.library, subject.kind, subject.id):
        raise StudioError(_("This id is in use, or once was. Choose another."))
    if count_stored() >= MAX_SUBJECTS:
        message = _("The studio keeps %(count)d lessons and courses at most. Ask an administrator to make room.")
        raise StudioError(message % {"count": MAX_SUBJECTS})
