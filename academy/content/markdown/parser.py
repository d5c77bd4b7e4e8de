"""GitHub's dialect of Markdown, parsed into blocks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.gfm import gfm_plugin

from academy.content.languages import worded
from academy.content.markdown.raw_html import AUTHOR_TAGS, TAG, VOID_TAGS
from academy.content.records import ContentError
from academy.content.text import word_set

MAX_PARAGRAPH_LENGTH = 20_000
MAX_LINES = 10_000
# Each one starts a search for a link, which is the slowest thing that the parser does.
MAX_BRACKETS = 5_000
# The HTML cleaner takes quadratic time over tags that are left open.
MAX_ANGLE_BRACKETS = 5_000
MAX_CELLS = 10_000
MAX_NESTING = 20
# A list and its item are a level each.
_MAX_LEVEL = 2 * MAX_NESTING + 1
_OPTIONAL_END = word_set("dd dt li p td th tr")
_CONTAINERS = word_set("details div")


@dataclass(frozen=True)
class Block:
    """A paragraph, list, list item or the like, with everything inside it."""

    tokens: Sequence[Token]

    @property
    def first(self) -> Token:
        return self.tokens[0]

    @property
    def kind(self) -> str:
        return self.first.type.removesuffix("_open")

    @property
    def line(self) -> int:
        return line_of(self.first)

    @property
    def children(self) -> list["Block"]:
        return split_blocks(self.tokens[1:-1])

    @property
    def heading_level(self) -> int | None:
        return int(self.first.tag[1]) if self.kind == "heading" else None

    @property
    def text(self) -> str:
        return " ".join(plain_text(token) for token in self.tokens if token.type in ("inline", "fence")).strip()

    def walk(self) -> Iterator[Token]:
        for token in self.tokens:
            yield token
            yield from token.children or ()


def parse_blocks(text: str, env: dict[str, Any]) -> list[Block]:
    """The top-level blocks. `env` collects link definitions and footnotes. Raises ContentError past a limit."""
    if text.count("\n") > MAX_LINES:
        raise ContentError(
            MAX_LINES + 1,
            worded("The file is longer than the limit of {limit:,} lines. Split it up.", limit=MAX_LINES),
        )
    return split_blocks(PARSER.parse(text, env))


def split_blocks(tokens: Sequence[Token]) -> list[Block]:
    blocks, start, depth = [], 0, 0
    for index, token in enumerate(tokens):
        depth += token.nesting
        if depth == 0:
            blocks.append(Block(tokens[start : index + 1]))
            start = index + 1
    return blocks


def code_lines(blocks: Sequence[Block]) -> set[int]:
    """The numbers of the lines that blocks of code take up."""
    code = (token for block in blocks for token in block.tokens if token.type in ("fence", "code_block"))
    return {index + 1 for token in code if token.map for index in range(*token.map)}


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def plain_text(token: Token) -> str:
    if token.children is not None:
        return "".join(map(plain_text, token.children))
    if token.type in ("softbreak", "hardbreak"):
        return " "
    return "" if token.type == "html_inline" else token.content


def slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    kept = (char for char in heading.lower() if char in " -_" or unicodedata.category(char)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def _known_html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that begins with a placeholder such as `<path>` is a paragraph, not the start of raw HTML."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    tag = re.match(r"</?([a-zA-Z][\w-]*)", line)
    if not (line.startswith("<!--") or (tag and tag[1].lower() in AUTHOR_TAGS)):
        return False
    if (whole := TAG.match(line)) and _is_placeholder(whole, state.env["closed_tags"] | _OPTIONAL_END):
        return False
    return html_block(state, start, end, silent)


def _is_placeholder(tag: re.Match[str], closed: Collection[str]) -> bool:
    """`<table>` or `<table name>`, where nothing closes a table, stands for the name of one."""
    name, words = tag["name"].lower(), tag["attributes"]
    if name not in AUTHOR_TAGS:
        return True
    if tag["end"] or "=" in words or name in closed:
        return False
    return name == "img" or name not in VOID_TAGS


def _show_placeholders(inlines: Sequence[Token], closed_in_file: Collection[str]) -> None:
    """Each closing tag vouches for one opening tag of its paragraph. Only a container may be closed further on."""
    closed = Counter(name for name in _CONTAINERS if name in closed_in_file)
    for token in reversed(inlines):
        if token.type != "html_inline" or token.content.startswith("<!--"):
            continue
        tag = TAG.fullmatch(token.content)
        # In a table's cell, authors leave paragraphs and a list's items open.
        left_open = ("p", "li") if closed["ul"] or closed["ol"] else ("p",)
        if not tag or _is_placeholder(tag, {*+closed, *left_open}):
            token.type = "text"
        else:
            name = tag["name"].lower()
            closed[name] = max(0, closed[name] + (1 if tag["end"] else -1))


class _Tokens(list[Token]):
    """Counts cells as they are parsed. Short rows are padded, so a small file can hold millions."""

    _cells = 0

    def append(self, token: Token) -> None:
        if token.type in ("td_open", "th_open"):
            self._cells += 1
            if self._cells > MAX_CELLS:
                row = next(earlier for earlier in reversed(self) if earlier.type == "tr_open")
                message = worded(
                    "The tables have more than the limit of {limit:,} cells. Put data in a block of code.",
                    limit=MAX_CELLS,
                )
                raise ContentError(line_of(row), message)
        super().append(token)


def _prepare(state: StateCore) -> None:
    state.tokens = _Tokens()
    state.env.setdefault("closed_tags", set()).update(name.lower() for name in re.findall(r"</(\w+)", state.src))


def _enforce_limits(state: StateCore) -> None:
    """Before inline parsing, which is where the time goes."""
    open_tags = brackets = angles = 0
    for token in state.tokens:
        if token.type in ("inline", "html_block") and len(token.content) > MAX_PARAGRAPH_LENGTH:
            raise ContentError(
                line_of(token),
                worded(
                    "This paragraph is longer than the limit of {limit:,} characters. Split it with blank lines.",
                    limit=MAX_PARAGRAPH_LENGTH,
                ),
            )
        brackets += token.content.count("[") if token.type == "inline" else 0
        angles += token.content.count("<") if token.type in ("inline", "html_block") else 0
        for sign, count, limit in (("[", brackets, MAX_BRACKETS), ("<", angles, MAX_ANGLE_BRACKETS)):
            if count > limit:
                message = worded(
                    "The text has more than the limit of {limit:,} `{sign}`. Put data in a block of code.",
                    limit=limit,
                    sign=sign,
                )
                raise ContentError(line_of(token), message)
        if token.type == "html_block":
            open_tags += len(re.findall(r"<(?:div|details|blockquote|[ou]l|table)\b", token.content))
            open_tags -= len(re.findall(r"</(?:div|details|blockquote|[ou]l|table)\b", token.content))
        if token.level > _MAX_LEVEL or open_tags > _MAX_LEVEL:
            raise ContentError(
                line_of(token),
                worded("This is nested deeper than the limit of {limit}. Flatten it.", limit=MAX_NESTING),
            )


def _finish_inlines(state: StateCore) -> None:
    """Give each inline token its line, keep placeholders visible, and give each heading its anchor."""
    anchors: dict[str, int] = {}
    for index, token in enumerate(state.tokens):
        line = line_of(token) - 1
        for child in token.children or ():
            child.map = [line, line + 1]
            line += child.type in ("softbreak", "hardbreak")
        if token.children:
            _show_placeholders(token.children, state.env["closed_tags"])
        if token.type == "inline" and state.tokens[index - 1].type == "heading_open":
            base = anchor = slug(plain_text(token).strip()) or "section"
            while anchor in anchors:
                anchors[base] += 1
                anchor = f"{base}-{anchors[base]}"
            anchors[anchor] = 0
            state.tokens[index - 1].meta["anchor"] = anchor


def _build_parser() -> MarkdownIt:
    # The parser drops in silence what is nested past its own limit, so ours must be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL + 4, "xhtmlOut": False}).use(gfm_plugin)
    parser.block.ruler.at("html_block", _known_html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.core.ruler.before("block", "prepare", _prepare)
    parser.core.ruler.after("block", "limits", _enforce_limits)
    parser.core.ruler.push("finish_inlines", _finish_inlines)
    # The first parse compiles the rules, which two threads must not do at once.
    parser.parse("[a](b)")
    return parser


PARSER = _build_parser()
