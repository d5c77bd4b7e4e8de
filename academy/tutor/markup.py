"""Replies are Markdown that nobody vouches for. This turns them into safe HTML, and lessons' HTML into Markdown."""

import re
from functools import lru_cache
from html.parser import HTMLParser

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from academy.content.text import word_set

# Only the site's own lessons. A link elsewhere is left as text, so that a model cannot dress up an address.
_LOCAL_LINK = re.compile(r"/[a-z]{2,3}(?:-[a-z]+)?/(l/[\w.-]+|glossary)/(#[\w%.-]*)?")
_TAGS = set(word_set("a blockquote br code em li ol p pre strong table tbody td th thead tr ul"))
# Short rows are padded, so a short reply could make a table of tens of thousands of cells.
_MOST_CELLS = 5_000


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return bool(_LOCAL_LINK.fullmatch(url))


def _parser(*extras: str) -> MarkdownIt:
    parser = _Markdown("commonmark", {"html": False, "breaks": True}).disable("image").enable(extras)
    # A heading is set in bold, so that a reply cannot disturb the page's outline.
    parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
    parser.add_render_rule("heading_close", lambda *_: "</strong></p>\n")
    return parser


_with_tables, _without_tables = _parser("table"), _parser()


def _parser_for(markdown: str) -> MarkdownIt:
    lines = markdown.splitlines()
    cells = len(lines) * max((line.count("|") for line in lines), default=0)
    return _with_tables if cells <= _MOST_CELLS else _without_tables


@lru_cache(maxsize=512)
def to_html(markdown: str) -> SafeString:
    html = nh3.clean(_parser_for(markdown).render(markdown), tags=_TAGS, attributes={"a": {"href"}}, link_rel=None)
    # What scrolls sideways must be reachable by keyboard.
    html = html.replace("<table>", '<div class="table-wrap" tabindex="0"><table class="table">')
    return mark_safe(html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0" translate="no">'))


def code_blocks(markdown: str) -> list[tuple[range, str]]:
    """Each block of code, with the numbers of the lines that it covers."""
    tokens = _parser_for(markdown).parse(markdown)
    return [(range(*each.map), each.content) for each in tokens if each.type in ("fence", "code_block") and each.map]


def fenced(text: str, language: str = "") -> str:
    """A block that the text cannot close from inside."""
    fence = "`" * max(3, _longest_backticks(text) + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def escaped(text: str) -> str:
    # An underscore inside a word is never emphasis, and identifiers read better without a backslash.
    return re.sub(r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^#", r"\\\g<0>", text)


def from_plain(text: str) -> str:
    """Feedback is plain text with `code` in backticks, and it quotes whatever the learner's program said."""
    parts = re.split(r"(`[^`]+`)", " ".join(text.split()))
    return "".join(part if index % 2 else escaped(part) for index, part in enumerate(parts))


def shortened(text: str, most_chars: int) -> str:
    if len(text) <= most_chars:
        return text
    return text[: most_chars - 4] + " […]" if most_chars > 4 else ""


def from_html(html: str) -> str:
    """The words and code of a piece of a lesson. Links and emphasis are dropped."""
    return "\n\n".join(blocks_of(html))


def blocks_of(html: str) -> list[str]:
    """Each paragraph, list item, table row and code block, as Markdown."""
    reader = _BlockReader()
    reader.feed(html)
    reader.close()
    reader.end_block()
    return reader.blocks


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


class _BlockReader(HTMLParser):
    _BLOCKS = frozenset(("p", "li", "tr", "div", "pre", "blockquote", "summary", "h1", "h2", "h3", "h4", "h5", "h6"))

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[str] = []
        self._text = ""
        self._bullet = ""
        # The element whose text is being kept verbatim, and that text.
        self._verbatim_tag = ""
        self._verbatim = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._verbatim_tag:
            return
        if tag in self._BLOCKS:
            self.end_block()
        if tag in ("pre", "code", "button", "svg"):
            self._verbatim_tag, self._verbatim = tag, ""
        elif tag == "li":
            self._bullet = "- "
        elif tag == "br":
            self._text += " "
        elif tag in ("td", "th") and self._text.strip():
            self._text += " · "

    def handle_endtag(self, tag: str) -> None:
        if tag == self._verbatim_tag:
            self._verbatim_tag = ""
            if tag == "pre":
                self.blocks.append(fenced(self._verbatim))
            elif tag == "code":
                ticks = "`" * (_longest_backticks(self._verbatim) + 1)
                space = " " if len(ticks) > 1 else ""
                self._text += f"{ticks}{space}{self._verbatim}{space}{ticks}"
        elif tag in self._BLOCKS and not self._verbatim_tag:
            self.end_block()

    def handle_data(self, data: str) -> None:
        if self._verbatim_tag:
            self._verbatim += data
        else:
            self._text += escaped(data)

    def end_block(self) -> None:
        if text := " ".join(self._text.split()):
            self.blocks.append(self._bullet + text)
            self._bullet = ""
        self._text = ""
