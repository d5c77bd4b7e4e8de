"""`academy render_lesson`: one Markdown file as HTML."""

import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from academy.authoring.management.output import problem_line
from academy.content.files import read_text
from academy.content.languages import known_languages, offered_languages
from academy.content.library import current_library
from academy.content.pages import parse_page
from academy.content.questions import Question
from academy.content.records import ContentError, Page, Problem


class Command(BaseCommand):
    help = "Print a lesson file's title and body as HTML, or its problems with exit 1."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        page, problems = _parse(file.resolve())
        for problem in problems:
            self.stderr.write(problem_line(problem))
        if page is None:
            sys.exit(1)
        self.stdout.write("\n".join(filter(None, _parts(page))))


def _parse(path: Path) -> tuple[Page | None, tuple[Problem, ...]]:
    language = path.stem.lower() if path.stem.lower() in known_languages() else offered_languages()[0]
    try:
        return parse_page(read_text(path), path, language, locate=lambda folder: current_library().locate(folder))
    except ContentError as error:
        return None, (error.problem_in(path),)


def _parts(page: Page) -> Iterator[str]:
    """What a learner can read before answering a question or asking for a hint."""
    yield f"<h1>{escape(page.title, quote=False)}</h1>"
    for block in page.body:
        yield _question(block) if isinstance(block, Question) else block.html
    yield page.task_html
    for entry in page.faq:
        yield f"<h3>{escape(entry.heading, quote=False)}</h3>\n{entry.html}"


def _question(question: Question) -> str:
    options = question.options
    if question.kind in ("order", "match"):
        options = tuple(sorted(options, key=lambda option: option.id))
    lists = ([slot.html for slot in question.slots if slot.html], [option.html for option in options])
    html = "".join("\n<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>" for items in lists if items)
    return f'<section class="question">\n{question.prompt_html}{html}\n</section>'
