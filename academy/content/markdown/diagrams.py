"""Mermaid's sequence diagrams, drawn as an ordered list that a stylesheet lays out.

Text in HTML wraps on a phone, follows the theme and is read in order by a screen reader, which an SVG would not.
"""

import re
from html import escape, unescape

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from academy.content.languages import worded
from academy.content.records import ContentError

MAX_PARTICIPANTS = 5

_PARTICIPANT = re.compile(r"(?:participant|actor)\s+(?P<name>\S.*?)(?:\s+as\s+(?P<label>.+))?", re.IGNORECASE)
_MESSAGE = re.compile(r"(?P<sender>[^:]+?)(?P<line>--?)(?P<head>>>|>|x|\))\s*[+-]?(?P<receiver>[^:>]+):(?P<text>.*)")
_NOTE = re.compile(r"note\s+(?:over|left of|right of)\s+(?P<names>[^:]+):(?P<text>.*)", re.IGNORECASE)
_GROUP = re.compile(r"(?P<word>loop|alt|opt|par|break|else|and)(?:\s+(?P<text>.*))?")
_TITLE = re.compile(r"(?:title|accTitle)\b:?(?P<text>.*)")
_IGNORED = re.compile(r"|%%.*|(?:de)?activate\s.*|sequenceDiagram")

_TO = pgettext_lazy("diagram", "to")
_LOST = pgettext_lazy("diagram", "(not delivered)")
_END = pgettext_lazy("diagram", "End")
_GROUPS = {
    "loop": pgettext_lazy("diagram", "Repeat"),
    "alt": pgettext_lazy("diagram", "If"),
    "else": pgettext_lazy("diagram", "Otherwise"),
    "opt": pgettext_lazy("diagram", "Optional"),
    "par": pgettext_lazy("diagram", "At once"),
    "and": pgettext_lazy("diagram", "And"),
    "break": pgettext_lazy("diagram", "Stop"),
}


def diagram_html(source: str) -> str:
    """In the active language. Raises ContentError, with a line counted from the start of the source."""
    lines = [line.strip().removesuffix(";") if "#" not in line else line.strip() for line in source.split("\n")]
    if next((line for line in lines if line and not line.startswith("%%")), "") != "sequenceDiagram":
        raise ContentError(1, _("Only a `sequenceDiagram` can be drawn. Use an image for any other diagram."))
    diagram = _Diagram()
    for number, line in enumerate(lines, 1):
        if len(line) > 500 or not diagram.read(line):
            raise ContentError(
                number,
                _("This line cannot be drawn. Use `participant`, `A->>B: text`, `Note over A: text` or a group."),
            )
        if len(diagram.labels) > MAX_PARTICIPANTS:
            raise ContentError(
                number,
                worded("More than {limit} participants do not fit a phone. Split it up.", limit=MAX_PARTICIPANTS),
            )
    return diagram.html()


class _Diagram:
    def __init__(self) -> None:
        self.labels: dict[str, str] = {}
        self.rows: list[str] = []
        self.title = ""
        self.numbered = False

    def read(self, line: str) -> bool:
        if _IGNORED.fullmatch(line):
            pass
        elif line == "autonumber":
            self.numbered = True
        elif line == "end":
            self.rows.append(f'<li class="diagram-end">{_spoken(str(_END))}</li>')
        elif found := _PARTICIPANT.fullmatch(line):
            self.labels[found["name"]] = _text(found["label"] or found["name"])
        elif found := _NOTE.fullmatch(line):
            self._add_note(found["names"].split(","), found["text"])
        elif found := _GROUP.fullmatch(line):
            word = _GROUPS[found["word"]]
            self.rows.append(f'<li class="diagram-group"><b>{word}</b> {_text(found["text"] or "")}</li>')
        elif found := _TITLE.fullmatch(line):
            self.title = _text(found["text"])
        elif found := _MESSAGE.fullmatch(line):
            self._add_message(found)
        else:
            return False
        return True

    def html(self) -> str:
        heads = "".join(f"<span>{label}</span> " for label in self.labels.values())
        caption = f"<figcaption>{self.title}</figcaption>" if self.title else ""
        return (
            f'<figure class="diagram diagram-of-{len(self.labels)}{" diagram-numbered" * self.numbered}">'
            f'<div class="diagram-heads" aria-hidden="true">{heads}</div>'
            f'<ol class="diagram-rows">{"".join(self.rows)}</ol>{caption}</figure>\n'
        )

    def _column(self, name: str) -> int:
        self.labels.setdefault(name.strip(), _text(name))
        return list(self.labels).index(name.strip()) + 1

    def _add_note(self, names: list[str], text: str) -> None:
        columns = [self._column(name) for name in names]
        about = _spoken(", ".join(self.labels[name.strip()] for name in names) + ":")
        span = f"from-{min(columns)} to-{max(columns)}"
        self.rows.append(f'<li class="diagram-note {span}">{about}<span class="diagram-text">{_text(text)}</span></li>')

    def _add_message(self, found: re.Match[str]) -> None:
        start, end = self._column(found["sender"]), self._column(found["receiver"])
        sender, receiver = (self.labels[found[side].strip()] for side in ("sender", "receiver"))
        lost = found["head"] == "x"
        direction = "self" if start == end else "rightward" if start < end else "leftward"
        classes = f"from-{min(start, end)} to-{max(start, end)} {direction}"
        classes += " dashed" * (found["line"] == "--") + " lost" * lost
        route = f"{sender} {_TO} {receiver}" + f" {_LOST}" * lost
        self.rows.append(
            f'<li class="diagram-message {classes}">{_spoken(route + ":")}'
            f'<span class="diagram-text">{_text(found["text"])}</span><span class="diagram-arrow"></span></li>'
        )


def _spoken(html: str) -> str:
    return f'<span class="diagram-spoken">{html} </span>'


def _text(source: str) -> str:
    # Mermaid writes the entity &quot; as #quot; and &#59; as #59;.
    decoded = re.sub(r"#(\w+);", lambda code: unescape(f"&{'#' * code[1].isdigit()}{code[1]};"), source.strip())
    return "<br>".join(escape(part, quote=False) for part in re.split(r"<br\s*/?>", decoded))
