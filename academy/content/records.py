"""Courses and lessons as the rest of the site sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from django.utils.functional import Promise

from academy.content.questions import Question
from academy.content.text import Text

Level = Literal["beginner", "intermediate", "advanced"]
# The goals by which the catalogue picks courses from the path.
Track = Literal["ship", "host", "secure"]
Audience = Literal["open", "signed-in", "members", "assigned"]
# A problem is found once and shown to many, so its words are translated only when they are read.
Words = str | Promise


@dataclass(frozen=True)
class Problem:
    file: Path
    line: int
    # The cause, and then the fix.
    words: Words
    severity: Literal["error", "warning"] = "error"

    @property
    def message(self) -> str:
        """In the active language."""
        return str(self.words)


@dataclass(frozen=True)
class Prose:
    html: str


@dataclass(frozen=True)
class Request:
    # What is sent.
    text: str
    # What the page shows.
    shown: str
    # Whether `shown` leaves out the `_meta` that every request repeats.
    abridged: bool = False


@dataclass(frozen=True)
class RequestBlock:
    requests: tuple[Request, ...]
    # Whether the server is started again before it.
    fresh: bool = False
    # Whether its replies are printed with every `_meta`.
    full: bool = False

    @property
    def shown(self) -> str:
        return "".join(f"{request.shown}\n" for request in self.requests)


@dataclass(frozen=True)
class Sample:
    """A fenced Python block. A runnable one has requests to send, and the replies that they get."""

    code: str
    line: int
    runnable: bool = False
    # Whole lines for the wire, in the order in which the lesson sends them to one run of the server.
    requests: tuple[str, ...] = ()
    # The text of each reply or output block, as the lesson prints it.
    replies: tuple[str, ...] = ()
    role: Literal["server", "script"] = "server"
    # Every block that the lesson sends it, also after a restart.
    blocks: tuple[RequestBlock, ...] = ()


@dataclass(frozen=True)
class Passage:
    """A section or an FAQ entry, for the table of contents, search and the tutor. It holds no answers."""

    # Empty for the text before the first heading.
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
    # In reading order. Each Python block in the prose is `<div class="sample" data-sample="INDEX">`,
    # and the figures of its requests and replies have the same attribute.
    body: tuple[Prose | Question, ...]
    sections: tuple[Passage, ...]
    samples: tuple[Sample, ...]
    # What the exercise asks. It is not part of the body, and nor are the hints or the FAQ.
    task_html: str
    hints_html: tuple[str, ...]
    faq: tuple[Passage, ...]
    # What a user might ask of the exercise's server, as plain text. A model, or the learner in its place, tries them.
    user_requests: tuple[str, ...] = ()
    # The files and videos that it links to, by their paths in the lesson's folder.
    attachments: frozenset[str] = frozenset()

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
    # Those of the support files that come from the course's _support/.
    shared: frozenset[str] = frozenset()
    # The files of repository/, for Download. They are not graded, so the digest leaves them out.
    repository: Mapping[str, str] = field(default_factory=dict)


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
    # For lists of lessons, which should not pay for parsing each page.
    promise: Text = field(default_factory=Text)
    minutes: int = 1
    # What its samples and its exercise can import: its own support/, laid over its course's _support/.
    support: Mapping[str, str] = field(default_factory=dict)
    # Apart from `minutes`, which are the reading's. 0 where the author has not said.
    exercise_minutes: int = 0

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
    tracks: tuple[Track, ...] = ()


@dataclass(frozen=True)
class Term:
    """An entry of the glossary, in one language."""

    # The same in every language, and the entry's anchor on the glossary page.
    id: str
    name: str
    html: str
    text: str
    # Its name in another of the site's languages, where that differs.
    other_name: str = ""
    other_language: str = ""


class ContentError(Exception):
    """A file cannot be read any further."""

    def __init__(self, line: int, words: Words) -> None:
        super().__init__(words)
        self.line = line
        self.words = words

    def problem_in(self, file: Path) -> Problem:
        return Problem(file, self.line, self.words)
