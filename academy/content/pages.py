"""One lesson in one language, out of its Markdown."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.utils.translation import gettext_lazy as _
from markdown_it.token import Token

from academy.content.audience import misplaced_limits
from academy.content.files import composed, normalize, refuse_if_large
from academy.content.front_matter import FrontMatter, read_front_matter
from academy.content.languages import worded
from academy.content.links import Link, Linker, Locate, element_id
from academy.content.markdown.code import Info
from academy.content.markdown.markers import Marker, Part, marker_in, split_parts
from academy.content.markdown.near_misses import mended, near_misses, unmarked_options
from academy.content.markdown.parser import Block, line_of, parse_blocks
from academy.content.markdown.raw_html import clean, quotable, text_of
from academy.content.markdown.rendering import Renderer
from academy.content.question_reader import QuestionReader, with_ids_of
from academy.content.questions import Question
from academy.content.records import ContentError, Page, Passage, Problem, Prose, Words
from academy.content.samples import SampleReader, SampleRun, is_sample_part

LESSON_KEYS = ("id", "title", "promise", "minutes", "exercise_minutes", "lab")

_WORDS_PER_MINUTE = 180
# A Mac types one for Option-Space, and Option is still down after typing `#` on a Spanish keyboard.
_MISPLACED_NO_BREAK_SPACE = re.compile(r"^[ >]*(?:#{1,6}|[-*+](?: \[.\])?|\d+[.)])?\xa0(?=.*\S)", re.MULTILINE)


@dataclass(frozen=True)
class Header:
    """What a lesson's front matter says, which is enough to list the lesson."""

    id: str
    title: str
    promise: str
    minutes: int
    lab: bool
    front_matter: FrontMatter
    # The errors of lines that try to limit the lesson's audience.
    limits: tuple[Problem, ...] = ()
    exercise_minutes: int = 0


@dataclass(frozen=True)
class Document:
    """A page, and what only its checks need to know. Where there are errors, the page lacks the broken parts."""

    page: Page
    problems: tuple[Problem, ...]
    runs: tuple[SampleRun, ...] = ()
    # Every Python block, those of questions and hints included.
    python: tuple[Token, ...] = ()
    links: tuple[Link, ...] = ()
    anchors: frozenset[str] = frozenset()


def parse_page(
    text: str, path: Path, language: str, *, locate: Locate = lambda folder: None
) -> tuple[Page | None, tuple[Problem, ...]]:
    """The page, or None if one of the problems is an error. Pass `library.locate` for links to other lessons."""
    try:
        refuse_if_large(len(text))
        document = read_document(read_header(normalize(text), path), language, locate=locate)
    except ContentError as error:
        return None, (error.problem_in(path),)
    return None if has_errors(document.problems) else document.page, document.problems


def has_errors(problems: Sequence[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


def read_header(text: str, path: Path) -> Header:
    """Raises ContentError."""
    front_matter = read_front_matter(composed(text), path)
    lesson_id, title = front_matter.identity()
    limits = misplaced_limits(front_matter, LESSON_KEYS)
    front_matter.problems.extend(limits.values())
    front_matter.warn_of_unknown(LESSON_KEYS, but_on=limits)
    minutes = front_matter.number("minutes") or math.ceil(len(front_matter.body.split()) / _WORDS_PER_MINUTE) or 1
    promise, lab = front_matter.text("promise"), front_matter.flag("lab")
    exercise_minutes = front_matter.number("exercise_minutes") or 0
    return Header(lesson_id, title, promise, minutes, lab, front_matter, tuple(limits.values()), exercise_minutes)


def read_document(
    header: Header, language: str, *, locate: Locate, home: Path | None = None, original: Page | None = None
) -> Document:
    """`home` is the folder that links start from. A translation takes its options' ids from the `original`."""
    path = header.front_matter.path
    linker = Linker(home or path.absolute().parent, language, header.id, locate)
    return _PageReader(header, Renderer(path, linker), original).read()


class _PageReader:
    def __init__(self, header: Header, renderer: Renderer, original: Page | None) -> None:
        self.header = header
        self.path = header.front_matter.path
        self.renderer = renderer
        self.problems = list(header.front_matter.problems)
        self.env: dict[str, Any] = {}
        self.samples = SampleReader()
        self.questions = QuestionReader(renderer, self.samples, header.front_matter.body, self.env)
        self.originals = {question.id: question for question in original.questions} if original else {}
        self.body: list[Prose | Question] = []
        self.prose: list[str] = []
        self.sections: list[tuple[Block | None, list[str]]] = [(None, [])]
        self.marked: dict[str, Part] = {}
        # The lines of misspelt markers, whose parts are left out.
        self.withheld: set[int] = set()

    def read(self) -> Document:
        blocks = self._blocks()
        for part in split_parts(blocks):
            try:
                self._read_part(part)
            except ContentError as error:
                self.problems.append(error.problem_in(self.path))
        self._end_prose()
        page = Page(
            path=self.path,
            language=self.renderer.linker.language,
            title=self.header.title,
            promise=self.header.promise,
            minutes=self.header.minutes,
            body=tuple(self.body),
            sections=tuple(self._passage(heading, html) for heading, html in self.sections if heading or html),
            samples=self.samples.samples(),
            task_html=self.renderer.html(self._marked("task")),
            hints_html=self._hints(),
            faq=self._faq(),
            user_requests=self._user_requests(),
            attachments=frozenset(self.renderer.linker.attachments),
        )
        fences = [token for block in blocks for token in block.tokens if token.type == "fence"]
        return Document(
            page,
            tuple(sorted([*self.problems, *self.renderer.problems], key=lambda problem: problem.line)),
            tuple(self.samples.runs),
            tuple(fence for fence in fences if Info.parse(fence.info).is_python),
            tuple(self.renderer.linker.links),
            frozenset(self.renderer.anchors),
        )

    def _blocks(self) -> list[Block]:
        try:
            blocks = parse_blocks(self._with_true_markers(self.header.front_matter.body), self.env)
        except ContentError as error:
            self.problems.append(error.problem_in(self.path))
            return []
        if space := _MISPLACED_NO_BREAK_SPACE.search(self.header.front_matter.body):
            cause = _("A no-break space (U+00A0) keeps this line from being read as it looks. Type a plain space.")
            self._warn(space.string.count("\n", 0, space.start()) + 1, cause)
        for index, block in enumerate(blocks):
            tokens = list(block.walk())
            if misplaced := next(filter(None, map(marker_in, tokens[1:])), None):
                self._error(misplaced.line, _("This marker is inside other text. Put it on its own line, unindented."))
                # What follows may be answers, and must not be shown as prose.
                return blocks[:index]
            if unclosed := next(filter(self._never_closes, tokens), None):
                message = worded(
                    "This block of code never ends, so it takes in all that follows. Add {fence}.",
                    fence=unclosed.markup,
                )
                self._warn(line_of(unclosed), message)
            if block.kind == "html_block" and block.first.content.count("<!--") > block.first.content.count("-->"):
                self._error(block.line, _("This comment never ends, so it hides all that follows. Add `-->`."))
        # The page shows the title itself.
        repeats_title = blocks and blocks[0].heading_level == 1 and blocks[0].text == self.header.title
        return blocks[1:] if repeats_title else blocks

    def _with_true_markers(self, text: str) -> str:
        misses = near_misses(text)
        for miss in misses:
            message = worded("This is not quite a marker. Write `{marker}`, with plain hyphens.", marker=miss.meant)
            (self._error if miss.hides else self._warn)(miss.line, message)
        self.withheld = {miss.line for miss in misses if miss.hides}
        return mended(text, misses)

    def _never_closes(self, token: Token) -> bool:
        if token.type != "fence" or token.level or not token.map:
            return False
        return len(token.content.splitlines()) == token.map[1] - token.map[0] - 1

    def _read_part(self, part: Part) -> None:
        if part.marker is None:
            for block in part.blocks:
                if not self._gives_answers_away(block):
                    self._read_prose(block)
        elif part.marker.line in self.withheld:
            return
        elif not part.marker.alone:
            raise ContentError(part.marker.line, _("Text follows this marker. Put the marker on its own line."))
        elif part.marker.name == "question":
            self._read_question(part.marker, part.blocks)
        elif earlier := self.marked.get(part.marker.name):
            assert earlier.marker
            message = worded(
                "`{name}` was already marked on line {line}. Merge the two.",
                name=part.marker.name,
                line=earlier.marker.line,
            )
            raise ContentError(part.marker.line, message)
        else:
            self.marked[part.marker.name] = part
            if not part.blocks:
                raise ContentError(part.marker.line, _("Nothing follows this marker. Write its section, or remove it."))
            fences = (token for block in part.blocks for token in block.tokens if token.type == "fence")
            if fence := next(filter(is_sample_part, fences), None):
                message = _("Only the lesson's body runs code. Keep only the language after these backticks.")
                raise ContentError(line_of(fence), message)

    def _gives_answers_away(self, block: Block) -> bool:
        """Report a question that has no marker. One explanation in a list of boxes may be only a checklist's."""
        explained = unmarked_options(block)
        if any(explained):
            message = _(
                "These look like a question's options, but no marker comes before them. "
                "Put `<!-- question some-id -->` above the question, or take the `>` quotes out of the list."
            )
            (self._error if sum(explained) > 1 else self._warn)(block.line, message)
        return sum(explained) > 1

    def _read_prose(self, block: Block) -> None:
        for token in block.tokens:
            if token.type == "fence":
                try:
                    self.samples.read(token)
                except ContentError as error:
                    self.problems.append(error.problem_in(self.path))
        html = self.renderer.unclean(block)
        self.prose.append(html)
        if (block.heading_level or 7) <= 2:
            self.sections.append((block, []))
        elif html.strip():
            self.sections[-1][1].append(html)

    def _read_question(self, marker: Marker, blocks: Sequence[Block]) -> None:
        question = self.questions.read(marker, blocks)
        for earlier in self.body:
            if isinstance(earlier, Question) and earlier.id == question.id:
                raise ContentError(
                    marker.line,
                    worded("Line {line} already uses the id `{id}`. Change it.", line=earlier.line, id=question.id),
                )
        if original := self.originals.get(question.id):
            question = with_ids_of(original, question)
        self._end_prose()
        self.body.append(question)

    def _end_prose(self) -> None:
        if html := clean("".join(self.prose)):
            self.body.append(Prose(html))
        self.prose = []

    def _marked(self, name: str) -> Sequence[Block]:
        return self.marked[name].blocks if name in self.marked else ()

    def _hints(self) -> tuple[str, ...]:
        hints = []
        for block in self._marked("hints"):
            if not block.kind.endswith("list"):
                self._error(block.line, _("This is not a hint. Make it an item of the list, or indent it under one."))
                continue
            for item in block.children:
                for token in item.tokens:
                    token.hidden &= token.level != item.first.level + 1
                hints.append(self.renderer.html(item.children))
        return tuple(hints)

    def _user_requests(self) -> tuple[str, ...]:
        requests: list[str] = []
        for block in self._marked("requests"):
            if block.kind.endswith("list"):
                requests.extend(item.text for item in block.children if item.text)
            else:
                self._error(block.line, _("This is not a request. Make it an item of the list, or remove it."))
        return tuple(requests)

    def _faq(self) -> tuple[Passage, ...]:
        entries: list[tuple[Block, list[str]]] = []
        for block in self._marked("faq"):
            if block.heading_level and (not entries or block.first.tag <= entries[0][0].first.tag):
                self.renderer.anchors.add(block.first.meta["anchor"])
                entries.append((block, []))
            elif entries:
                entries[-1][1].append(self.renderer.unclean(block))
            else:
                self._error(block.line, _("This answers no question. Put a `### Question?` heading above it."))
        return tuple(self._passage(heading, html) for heading, html in entries)

    def _passage(self, heading: Block | None, pieces: list[str]) -> Passage:
        html = quotable("".join(pieces))
        if heading is None:
            return Passage("", self.header.title, text_of(html), html)
        return Passage(element_id(heading.first.meta["anchor"]), heading.text, text_of(html), html)

    def _error(self, line: int, message: Words) -> None:
        self.problems.append(Problem(self.path, line, message))

    def _warn(self, line: int, message: Words) -> None:
        self.problems.append(Problem(self.path, line, message, "warning"))
