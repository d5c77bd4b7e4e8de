"""Courses and lessons as the rest of the site sees them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from academy.content.questions import Question
from academy.content.text import Text

Level = Literal["beginner", "intermediate", "advanced"]
Audience = Literal["open", "signed-in", "members"]


@dataclass(frozen=True)
class Problem:
    file: Path
    line: int
    # The cause, and then the fix.
    message: str
    severity: Literal["error", "warning"] = "error"


@dataclass(frozen=True)
class Prose:
    html: str


@dataclass(frozen=True)
class Sample:
    """A fenced Python block. A runnable one has requests to send, and the replies that they get."""

    code: str
    line: int
    runnable: bool = False
    requests: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()


@dataclass(frozen=True)
class Passage:
    """A section or an FAQ entry, for the table of contents, search and the tutor. It holds no answers."""

    anchor: str
    heading: str
    text: str
    html: str


@dataclass(frozen=True)
class Page:
    """One lesson in one language."""

    path: Path
    language: str
    title: str
    promise: str
    minutes: int
    # In reading order. Each Python block in the prose is `<div class="sample" data-sample="INDEX">`.
    body: tuple[Prose | Question, ...]
    sections: tuple[Passage, ...]
    samples: tuple[Sample, ...]
    # What the exercise asks. It is not part of the body, and nor are the hints or the FAQ.
    task_html: str
    hints_html: tuple[str, ...]
    faq: tuple[Passage, ...]

    @property
    def questions(self) -> tuple[Question, ...]:
        return tuple(block for block in self.body if isinstance(block, Question))


@dataclass(frozen=True)
class ExerciseFiles:
    directory: Path
    starter: str
    solution: str
    # The text of scenarios.toml and scenarios.py, empty where there is none.
    scenarios_toml: str
    scenarios_py: str
    # Each by its path inside support/, wrong/ and servers/. The last are what a learner's tests run against.
    support: Mapping[str, str]
    wrong: Mapping[str, str]
    servers: Mapping[str, str]
    # Changes when any of the above does.
    digest: str


@dataclass(frozen=True)
class Lesson:
    id: str
    course_id: str
    # The folder's name without its number.
    slug: str
    directory: Path
    # Counted from 1 within the course.
    position: int
    lab: bool
    title: Text
    pages: Mapping[str, Page]
    exercise: ExerciseFiles | None

    def page(self, language: str) -> Page:
        """The lesson in that language, or in another when it has not been translated."""
        return self.pages.get(language) or next(iter(self.pages.values()))


@dataclass(frozen=True)
class Course:
    id: str
    slug: str
    directory: Path
    title: Text
    promise: Text
    description_html: Text
    level: Level
    # Its place on the suggested path.
    order: int
    prerequisites: tuple[str, ...]
    audience: Audience
    # Whether everyone may read, so that the audience limits only the exercises and the tutor.
    public_text: bool
    lessons: tuple[Lesson, ...]
