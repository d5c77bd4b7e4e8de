"""`academy render_lesson`: one Markdown file as HTML."""

import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from academy.authoring.management.output import problem_line
from academy.content.files import read_text
from academy.content.languages import known_languages, offered_languages
from academy.content.library import current_library
from academy.content.pages import parse_page
from academy.content.readable import readable_html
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
        self.stdout.write(readable_html(page))


def _parse(path: Path) -> tuple[Page | None, tuple[Problem, ...]]:
    language = path.stem.lower() if path.stem.lower() in known_languages() else offered_languages()[0]
    try:
        return parse_page(read_text(path), path, language, locate=lambda folder: current_library().locate(folder))
    except ContentError as error:
        return None, (error.problem_in(path),)
