"""Misspelt and missing markers. Read as prose, the questions and hints after them would be published."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from academy.content.markdown.markers import MARKER
from academy.content.markdown.parser import MAX_LINES, Block, code_lines, parse_blocks
from academy.content.text import fold

# A line that looks like a comment, even if a word processor has made dashes or an arrow of its hyphens.
_COMMENT_LINE = re.compile(
    r"(?P<margin>[ \t>]*+(?:#{1,6} [^<`\\]*+)?)"
    r"\\?(?:<|&lt;|←) ?!? ?[-‐‑–—−]*+\s*+[#\[]?(?P<word>[^\W\d_]++)(?P<rest>.{0,120}?)"
    r"(?:[-‐‑–—−]+!? ?(?:>|&gt;)|[-‐‑–—−]*[→⟶]|(?:--|[–—])$).*"
)
# The marker that an author most likely meant by a word.
_MEANINGS = {
    **dict.fromkeys(["question", "questions", "quiz", "mcq", "q", "pregunta", "cuestionario"], "question"),
    **dict.fromkeys(["hints", "hint", "tips", "clues", "pistas", "pista"], "hints"),
    **dict.fromkeys(["task", "tasks", "exercise", "tarea", "ejercicio", "enunciado"], "task"),
    **dict.fromkeys(["faq", "faqs"], "faq"),
    **dict.fromkeys(["requests", "request", "peticiones", "solicitudes"], "requests"),
}
_TICKED_ITEM = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)]) +\[[xX ]\]")
_ITEM = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)]) ")


@dataclass(frozen=True)
class NearMiss:
    """A line that is not a marker, but was most likely meant as one."""

    line: int
    written: str
    # The marker, as it should be written.
    meant: str
    # Whether what follows would give answers or hints away, if it were shown as prose.
    hides: bool


def near_misses(text: str) -> list[NearMiss]:
    """Raises ContentError."""
    lines = text.split("\n")
    found = [miss for index in range(min(len(lines), MAX_LINES)) if (miss := _near_miss(lines, index))]
    in_code = code_lines(parse_blocks(text, {})) if found else set()
    return [miss for miss in found if miss.line not in in_code]


def mended(text: str, misses: Sequence[NearMiss]) -> str:
    """The text with a true marker for each near miss that hides something, so that its part can be left out."""
    lines = text.split("\n")
    for miss in misses:
        if miss.hides:
            lines[miss.line - 1] = lines[miss.line - 1].replace(miss.written, miss.meant)
    return "\n".join(lines)


def unmarked_options(block: Block) -> list[bool]:
    """For a list of boxes with one ticked, whether each item has an explanation under it. Otherwise nothing."""
    items = block.children if block.kind.endswith("list") else []
    if len(items) < 2 or not any(item.first.meta.get("checked") for item in items):
        return []
    return [any(child.kind == "blockquote" for child in item.children) for item in items]


def _near_miss(lines: Sequence[str], index: int) -> NearMiss | None:
    found = _COMMENT_LINE.fullmatch(lines[index].rstrip()[:400])
    if not found or not (close := difflib.get_close_matches(fold(found["word"]), _MEANINGS, n=1, cutoff=0.8)):
        return None
    written, name = lines[index][found.end("margin") :].strip(), _MEANINGS[close[0]]
    if (exact := MARKER.match(written)) and (exact[1].lower() == "question" or not exact[2]):
        return None
    words = re.findall(r"\w[\w-]*", found["rest"])
    following = _section_after(lines, index)
    if name == "question":
        meant = " ".join(["<!-- question", *words[:2], "-->"])
        answers = _ITEM if {"order", "gaps", "match"} & set(words) else _TICKED_ITEM
        hides = any(map(answers.match, following))
    else:
        meant = f"<!-- {name} -->"
        # Anything wordier is a note to self, unless a list comes straight after it.
        is_note = not all(word.isdigit() for word in words)
        hides = name == "hints" and bool(following) and (not is_note or bool(_ITEM.match(following[0])))
        if is_note and not hides:
            return None
    if name == "question" and len(words) > 2 and not hides:
        return None
    return NearMiss(index + 1, written, meant, hides)


def _section_after(lines: Sequence[str], index: int) -> list[str]:
    """The lines that a marker here would govern, less blank ones and its own heading."""
    following = [line for line in lines[index + 1 : index + 200] if line.strip()]
    if following and following[0].startswith("#"):
        following = following[1:]
    return list(takewhile(lambda line: not (line.startswith("## ") or MARKER.match(line)), following))
