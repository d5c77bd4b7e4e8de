"""Blocks into HTML. It is styled by classes alone, since the site's policy forbids style attributes."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from academy.content.languages import language_name, worded
from academy.content.links import FILES_URL, Linker, element_id
from academy.content.markdown.code import Info, code_html
from academy.content.markdown.diagrams import diagram_html
from academy.content.markdown.parser import PARSER, Block, line_of, plain_text
from academy.content.markdown.raw_html import clean, restrict
from academy.content.records import ContentError, Problem, Words

_LABELS = {
    "NOTE": pgettext_lazy("lesson", "Note"),
    "TIP": pgettext_lazy("lesson", "Tip"),
    "IMPORTANT": pgettext_lazy("lesson", "Important"),
    "WARNING": pgettext_lazy("lesson", "Warning"),
    "CAUTION": pgettext_lazy("lesson", "Caution"),
    "request": pgettext_lazy("lesson", "Client sends"),
    "reply": pgettext_lazy("lesson", "Server replies"),
    "output": pgettext_lazy("lesson", "Output"),
    "abridged": pgettext_lazy("lesson", "<code>_meta</code> left out"),
    "no_reply": pgettext_lazy("lesson", "No reply"),
    "done": pgettext_lazy("lesson", "Done"),
    "to_do": pgettext_lazy("lesson", "Not done"),
    "back": pgettext_lazy("lesson", "Back to the text"),
}
NO_REPLY = "// no reply"


class Renderer:
    """Renders the blocks of one file, and collects its anchors, links and problems on the way."""

    def __init__(self, path: Path, linker: Linker) -> None:
        self.path = path
        self.linker = linker
        self.anchors: set[str] = set()
        self.problems: list[Problem] = []
        self._html = RendererHTML()
        rules: dict[str, Any] = {
            "alert_title_open": self._alert_title,
            "code_block": lambda tokens, index: code_html(tokens[index].content, ""),
            "fence": self._fence,
            "footnote_anchor": self._footnote_return,
            "footnote_block_close": lambda *_: "</ol></section>\n",
            "footnote_block_open": lambda *_: '<section class="footnotes"><ol>\n',
            "footnote_close": lambda *_: "</li>\n",
            "footnote_open": lambda tokens, index: f'<li id="fn-{tokens[index].meta["id"] + 1}">',
            "footnote_ref": self._footnote_mark,
            "heading_open": self._heading,
            "html_block": self._raw,
            "html_inline": self._raw,
            "image": self._image,
            "link_open": self._link,
            "list_item_open": self._item,
            "s_close": lambda *_: "</del>",
            "s_open": lambda *_: "<del>",
            "table_close": lambda *_: "</table></div>\n",
            "table_open": lambda *_: '<div class="table-scroll" tabindex="0"><table>\n',
            "td_open": self._cell,
            "th_open": self._cell,
        }
        for name, rule in rules.items():
            self._html.rules[name] = lambda tokens, index, *_, rule=rule: rule(tokens, index)  # type: ignore[assignment]

    def html(self, blocks: Iterable[Block]) -> str:
        return clean("".join(map(self.unclean, blocks)))

    def unclean(self, block: Block) -> str:
        """HTML that still has to go through `clean`, together with the blocks that its raw tags reach into."""
        return self._html.render(block.tokens, PARSER.options, {})

    def inline(self, tokens: Sequence[Token]) -> str:
        return clean(self._html.renderInline(tokens, PARSER.options, {}))

    def _label(self, name: str) -> str:
        with translation.override(self.linker.language):
            return str(_LABELS[name])

    def _anchor(self, anchor: str) -> str:
        self.anchors.add(anchor)
        return element_id(anchor)

    def _heading(self, tokens: Sequence[Token], index: int) -> str:
        return f'<{tokens[index].tag} id="{escape(self._anchor(tokens[index].meta["anchor"]))}">'

    def _alert_title(self, tokens: Sequence[Token], index: int) -> str:
        title = self._label(tokens[index - 1].meta["kind"])
        tokens[index + 1].children = [Token("text", "", 0, content=title)]
        return '<p class="markdown-alert-title">'

    def _item(self, tokens: Sequence[Token], index: int) -> str:
        checked = tokens[index].meta.get("checked")
        if checked is None:
            return "<li>"
        state = f'aria-label="{self._label("done" if checked else "to_do")}"' + " checked" * checked
        return f'<li class="task-list-item"><input type="checkbox" disabled {state}> '

    def _cell(self, tokens: Sequence[Token], index: int) -> str:
        side = str(tokens[index].attrs.get("style", "")).removeprefix("text-align:")
        return f'<{tokens[index].tag} align="{side}">' if side else f"<{tokens[index].tag}>"

    def _link(self, tokens: Sequence[Token], index: int) -> str:
        token = tokens[index]
        address = self.linker.address(str(token.attrs["href"]), line_of(token))
        # Such as a link to a hidden course. Its words stay, as plain text.
        leads_nowhere = address.startswith("../")
        return "<a>" if leads_nowhere else f'<a href="{escape(address)}"{_title(token)}>'

    def _image(self, tokens: Sequence[Token], index: int) -> str:
        token = tokens[index]
        address = self.linker.address(str(token.attrs["src"]), line_of(token), image=True)
        description = plain_text(token)
        if not description.strip():
            self._warn(line_of(token), _("This image has no description. Write one between its square brackets."))
        if re.match(r"(https?:)?//|data:", address):
            self._warn(line_of(token), _("Pages load images only from this site. Copy it into the lesson's folder."))
        if address.startswith(FILES_URL):
            return self._video(address, description)
        return f'<img src="{escape(address)}" alt="{escape(description)}"{_title(token)} loading="lazy">'

    def _video(self, address: str, description: str) -> str:
        with translation.override(self.linker.language):
            tracks = "".join(
                f'<track kind="captions" src="{escape(source)}" srclang="{code}" label="{language_name(code)}">'
                for code, source in self.linker.captions().items()
            )
        source, label = escape(address), escape(description)
        return f'<video src="{source}" controls preload="metadata" aria-label="{label}">{tracks}</video>'

    def _raw(self, tokens: Sequence[Token], index: int) -> str:
        def rewrite(name: str, value: str) -> str:
            if name in ("href", "src"):
                return self.linker.address(value.strip(), line_of(tokens[index]), image=name == "src")
            return self._anchor(value) if name == "id" else value

        return restrict(tokens[index].content, rewrite)

    def _footnote_mark(self, tokens: Sequence[Token], index: int) -> str:
        number, use = tokens[index].meta["id"] + 1, tokens[index].meta["subId"]
        return f'<sup class="footnote-ref"><a href="#fn-{number}" id="fnref-{number}-{use}">{number}</a></sup>'

    def _footnote_return(self, tokens: Sequence[Token], index: int) -> str:
        number, use = tokens[index].meta["id"] + 1, tokens[index].meta["subId"]
        return f' <a href="#fnref-{number}-{use}" aria-label="{self._label("back")}">\u21a9\ufe0e</a>'

    def _fence(self, tokens: Sequence[Token], index: int) -> str:
        token = tokens[index]
        info = Info.parse(token.info)
        if slip := info.likely_slip:
            self._warn(line_of(token), slip)
        if block := token.meta.get("block"):
            abridged = any(request.abridged for request in block.requests)
            return self._rpc(token, "request", code_html(block.shown, "json"), abridged)
        if token.meta.get("printed") == "output":
            return self._rpc(token, "output", code_html(token.content, ""))
        if token.meta.get("printed") == "reply":
            if token.content.strip() == NO_REPLY:
                return self._rpc(token, "reply", f'<p class="rpc-silence">{self._label("no_reply")}</p>')
            return self._rpc(token, "reply", code_html(token.content, "json"))
        if info.language == "mermaid":
            try:
                with translation.override(self.linker.language):
                    return diagram_html(token.content)
            except ContentError as error:
                self._warn(
                    line_of(token) + error.line,
                    worded("The diagram is shown as text. {cause}", cause=error.words),
                )
        html = code_html(token.content, info.language)
        if "sample" in token.meta:
            return f'<div class="sample" data-sample="{token.meta["sample"]}">{html}</div>\n'
        return html

    def _rpc(self, fence: Token, part: str, html: str, abridged: bool = False) -> str:
        note = f' <span class="rpc-note">{self._label("abridged")}</span>' if abridged else ""
        sample = "" if (index := fence.meta.get("sample")) is None else f' data-sample="{index}"'
        caption = f"<figcaption>{self._label(part)}{note}</figcaption>"
        return f'<figure class="rpc rpc-{part}"{sample}>{caption}{html}</figure>\n'

    def _warn(self, line: int, message: Words) -> None:
        self.problems.append(Problem(self.path, line, message, "warning"))


def _title(token: Token) -> str:
    return f' title="{escape(str(token.attrs["title"]))}"' if "title" in token.attrs else ""
