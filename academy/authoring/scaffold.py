"""New courses and lessons that already pass their checks."""

import json
import re
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from string import Template

from django.utils.translation import gettext_noop

import academy
from academy.content.files import folders_in
from academy.content.front_matter import ID_RULE, is_id
from academy.content.languages import in_every_language, offered_languages, worded
from academy.content.library import Library
from academy.content.links import GLOSSARY_FOLDER
from academy.content.text import Text

_SKELETON = Path(__file__).with_name("skeleton")
_TASK_AND_HINTS = re.compile(r"<!-- task -->.*(?=<!-- faq -->)", re.DOTALL)
_WORDS_LINE = re.compile(r"^(?P<key>\w+\.|# )(?P<language>[a-z-]+)(?P<words>(?: =|:) .*\n)", re.MULTILINE)
# A line in English, and the same line in the skeleton's other languages.
_TRANSLATED_LINES = re.compile(r"^(\w+\.|# )en(?: =|:) .*\n(?:\1[a-z-]+(?: =|:) .*\n)*", re.MULTILINE)
# In the skeleton's pages: the promise, the opening, the first heading, each question's prompt and the task.
_PLACEHOLDER = re.compile(r"^(?:promise: .+|(?<=---\n\n).+|## .{25,}|(?<=-->\n)[^#\n].+|`share\(.+)", re.MULTILINE)
_COURSE_BODY = gettext_noop("Say who this course is for, and what it teaches.")


class ScaffoldError(ValueError):
    """Nothing was written. The message gives the cause and the fix."""


def is_in_package(library: Library, root: Path | None = None) -> bool:
    """Whether these are an installed package's own lessons, which an upgrade replaces together with every edit."""
    return (root or library.root).is_relative_to(Path(academy.__file__).resolve().parent)


def create_course(library: Library, course_id: str, title: Text | None = None) -> Path:
    """Add a course at the end of the path, and return its folder. It is listed once it has a lesson."""
    files = course_files(course_id, title)
    if course_id == GLOSSARY_FOLDER or course_directory(library, course_id) or library.hides(course_id):
        raise ScaffoldError(
            worded("The name `{course_id}` is taken. Choose another id for the course.", course_id=course_id)
        )
    return _create(library, library.root_for_new_courses / course_id, files)


def create_lesson(
    library: Library, course_id: str, lesson_id: str, title: Text | None = None, *, exercise: bool = True
) -> Path:
    """Add a lesson at the end of a course, which is made if need be, and return its folder."""
    files = lesson_files(lesson_id, title, exercise=exercise)
    library.refresh()
    if taken := library.lesson(lesson_id):
        raise ScaffoldError(
            worded(
                "The id `{lesson_id}` already belongs to {folder}. Choose another.",
                lesson_id=lesson_id,
                folder=taken.directory,
            )
        )
    if library.hides(lesson_id):
        raise ScaffoldError(
            worded("The id `{lesson_id}` belongs to a hidden course. Choose another.", lesson_id=lesson_id)
        )
    course = course_directory(library, course_id) or create_course(library, course_id)
    return _create(library, next_lesson_directory(course, lesson_id), files)


def course_files(course_id: str, title: Text | None = None) -> dict[str, str]:
    """The text of a new course's files, by name. Nothing is written."""
    _require_id(course_id)
    return {
        f"{language}.md": f"---\nid: {course_id}\ntitle: {_title(course_id, title, language)}\n---\n\n"
        f"{in_every_language(_COURSE_BODY).to(language)}\n"
        for language in offered_languages()
    }


def lesson_files(lesson_id: str, title: Text | None = None, *, exercise: bool = True) -> dict[str, str]:
    """The text of a new lesson's files, by their path in its folder. Nothing is written."""
    _require_id(lesson_id)
    files = {}
    for language in offered_languages():
        page = _SKELETON / f"{language}.md.tmpl"
        text = (page if page.exists() else _SKELETON / "en.md.tmpl").read_text(encoding="utf-8")
        template = Template(text if exercise else _TASK_AND_HINTS.sub("", text))
        files[f"{language}.md"] = template.substitute(id=lesson_id, title=_title(lesson_id, title, language))
    for path in sorted(_SKELETON.rglob("*.tmpl")) if exercise else ():
        if not path.name.endswith(".md.tmpl"):
            name = path.relative_to(_SKELETON).with_suffix("").as_posix()
            files[name] = _in_offered_languages(path.read_text(encoding="utf-8"))
    return files


def placeholder_lines() -> set[str]:
    """The lines of a new lesson or course that tell its author what to write, or set the example's task."""
    lines = set(in_every_language(_COURSE_BODY).values())
    for page in _SKELETON.glob("*.md.tmpl"):
        lines.update(_PLACEHOLDER.findall(page.read_text(encoding="utf-8")))
    return lines


def course_directory(library: Library, course_id: str) -> Path | None:
    """Unlike `library.course`, this also finds a course that has no lessons yet."""
    courses = (folder.course for folder, _ in library.folders())
    return next((course.directory for course in courses if course_id in (course.id, course.directory.name)), None)


def next_lesson_directory(course: Path, slug: str) -> Path:
    numbers = [int(found[0]) for folder in folders_in(course) if (found := re.match(r"[0-9]+", folder.name))]
    return course / f"{max(numbers, default=0) + 1:02}-{slug}"


def _in_offered_languages(text: str) -> str:
    """Give each line of English words, such as `title.en = …` or `# en: …`, once for each offered language."""

    def repeat(found: re.Match[str]) -> str:
        lines = {line["language"]: line for line in _WORDS_LINE.finditer(found[0])}
        chosen = ((language, lines.get(language, lines["en"])) for language in offered_languages())
        return "".join(f"{line['key']}{language}{line['words']}" for language, line in chosen)

    return _TRANSLATED_LINES.sub(repeat, text)


def _require_id(text: str) -> None:
    if not is_id(text):
        raise ScaffoldError(worded("`{text}` cannot be an id. {rule}", text=text, rule=ID_RULE))


def _title(fallback_id: str, title: Text | None, language: str) -> str:
    """Quoted, because GitHub reads front matter as strict YAML."""
    words = " ".join((title.to(language) if title else "").split()) or re.sub(r"[-_]", " ", fallback_id).capitalize()
    return json.dumps(words, ensure_ascii=False)


def _create(library: Library, directory: Path, files: Mapping[str, str]) -> Path:
    """The folder appears whole, so that a running site never reads half of it."""
    if directory.exists():
        raise ScaffoldError(worded("{directory} already exists. Choose another id.", directory=directory))
    staged = directory.with_name(f".{directory.name}.{secrets.token_hex(4)}")
    try:
        for name, text in files.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(text.encode())
        staged.rename(directory)
    except OSError as error:
        shutil.rmtree(staged, ignore_errors=True)
        raise ScaffoldError(
            worded(
                "Cannot write in {folder}: {cause}. Set ACADEMY_LESSONS_DIR to a writable folder.",
                folder=directory.parent,
                cause=error.strerror,
            )
        ) from error
    library.refresh()
    return directory
