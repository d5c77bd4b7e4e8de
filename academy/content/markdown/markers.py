"""The comments that mark a lesson's questions, task, hints, requests and FAQ. GitHub hides them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it.token import Token

from academy.content.markdown.parser import Block, line_of

MARKER = re.compile(r"<!--\s*(question|task|hints|faq|requests)(?:[:\s]+([^\s:].*?))?[:\s]*-->", re.IGNORECASE)


@dataclass(frozen=True)
class Marker:
    name: str
    words: tuple[str, ...]
    line: int
    # Whether it has its line to itself, as it must.
    alone: bool


@dataclass(frozen=True)
class Part:
    """The blocks that a marker governs, or ordinary prose if there is no marker."""

    marker: Marker | None
    blocks: Sequence[Block]
    # A section's own heading, in place of which the site shows its own.
    heading: Block | None = None


def marker_in(token: Token) -> Marker | None:
    if token.type not in ("html_block", "html_inline"):
        return None
    if not (found := MARKER.match(token.content.strip()[:200])):
        return None
    name, words = found[1].lower(), tuple((found[2] or "").split())
    # Anything wordier is an author's note to self, such as "task for later: add a diagram".
    if words and name != "question":
        return None
    return Marker(name, words, line_of(token), alone=found[0] == token.content.strip())


def split_parts(blocks: Sequence[Block]) -> Iterator[Part]:
    starts = [index for index, block in enumerate(blocks) if marker_in(block.first)]
    yield Part(None, blocks[: starts[0]] if starts else blocks)
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        marker = marker_in(blocks[start].first)
        assert marker
        following = blocks[start + 1 : end]
        heading = None
        if marker.name == "question":
            length = _question_length(following, marker)
        else:
            if following and _is_own_heading(following[0], marker):
                heading, following = following[0], following[1:]
            length = _section_length(following, heading.heading_level if heading else None)
        yield Part(marker, following[:length], heading)
        yield Part(None, following[length:])


def is_answer_list(block: Block, marker: Marker) -> bool:
    """A task list for the kinds of question that have boxes to tick, and any list for the others."""
    if block.kind not in ("bullet_list", "ordered_list"):
        return False
    ticked = not {"order", "gaps", "match"} & {word.lower() for word in marker.words[1:2]}
    return not ticked or any("checked" in item.first.meta for item in block.children)


def _is_own_heading(block: Block, marker: Marker) -> bool:
    level = block.heading_level
    return level is not None and (level <= 2 or marker.name != "faq")


def _question_length(blocks: Sequence[Block], marker: Marker) -> int:
    """Up to its list, and the quote after that. Without a list, it takes its whole section, which may hold answers."""
    limit = _section_length(blocks[1:], None) + 1
    for index, block in enumerate(blocks[:limit]):
        if is_answer_list(block, marker):
            # A change of bullet starts a new list, which an author who mixed `-` and `*` did not mean.
            while index + 1 < len(blocks) and blocks[index + 1].kind == block.kind:
                index += 1
            return index + 1 + any(after.kind == "blockquote" for after in blocks[index + 1 : index + 2])
    return limit


def _section_length(blocks: Sequence[Block], level: int | None) -> int:
    for index, block in enumerate(blocks):
        if block.kind == "footnote_block" or (block.heading_level or 7) <= (level or 2):
            return index
    return len(blocks)
