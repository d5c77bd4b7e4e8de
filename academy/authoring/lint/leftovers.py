"""Text that nobody meant to publish: the marks of a merge, and the example that a new lesson starts from."""

import re
from collections.abc import Iterator
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from academy.authoring.scaffold import placeholder_lines
from academy.content.files import composed, read_text
from academy.content.languages import worded
from academy.content.markdown.parser import code_lines, parse_blocks
from academy.content.records import ContentError, Problem

_MERGE_MARK = re.compile(r"(?:<{7}|>{7}|\|{7})(?: .*)?|={7}")


def check_leftovers(path: Path) -> Iterator[Problem]:
    try:
        text = composed(read_text(path))
        in_code = code_lines(parse_blocks(text, {}))
    except ContentError:
        # Reading the page has already reported it.
        return
    lines = [line.rstrip() for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        if _MERGE_MARK.fullmatch(line) and not _underlines_a_heading(lines, number):
            message = _("This line is left over from a merge. Keep the text that you want, and delete the line.")
            # A block of code may show a conflict on purpose.
            yield Problem(path, number, message, "warning" if number in in_code else "error")
    placeholders = placeholder_lines()
    if numbers := [number for number, line in enumerate(lines, 1) if line in placeholders]:
        words = worded(
            "The example's text is still here. Write your own. Lines: {lines}.", lines=", ".join(map(str, numbers))
        )
        yield Problem(path, numbers[0], words, "warning")


def _underlines_a_heading(lines: list[str], number: int) -> bool:
    """In Markdown, `=======` under a short line of its own makes that line a heading."""
    before, heading, mark = ["", "", *lines][number - 1 : number + 2]
    return mark.startswith("=") and 0 < len(heading) <= len(mark) and before in ("", "---")
