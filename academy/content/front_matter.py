"""The `key: value` lines that open a file.

They look like YAML, but YAML would turn the title `No` into false, cut `Error #1` short and refuse `Note: errors`.
Here every value is the text that was typed.
"""

import difflib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from academy.content.records import ContentError, Problem

MAX_ID_LENGTH = 64
ID_RULE = f"Use up to {MAX_ID_LENGTH} lower-case letters, digits, hyphens and underscores, such as `tool-errors`."

_ID = re.compile(r"[a-z0-9][a-z0-9_-]*")
_ENTRY = re.compile(r"""["']?(?P<key>[^\W\d][\w -]{0,40})["']?\s*:(?P<value>.*)""")
_FENCE = re.compile(r"-{3,}|\.{3}")
_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?:\s+#.*)?""")
_YES = ("true", "yes", "on", "1", "sí", "si")
_NO = ("false", "no", "off", "0", "")


def is_id(text: str) -> bool:
    return len(text) <= MAX_ID_LENGTH and _ID.fullmatch(text) is not None


@dataclass(frozen=True)
class Entry:
    value: str
    line: int


@dataclass(frozen=True)
class FrontMatter:
    """Each reader of a value notes what is wrong with it in `problems`, and returns a safe default."""

    path: Path
    entries: Mapping[str, Entry]
    # The Markdown, after blank lines in place of the front matter, so that line numbers hold.
    body: str
    problems: list[Problem] = field(default_factory=list)

    def line(self, key: str) -> int:
        return self.entries[key].line if key in self.entries else 1

    def text(self, key: str) -> str:
        return _unquoted(self.entries[key].value) if key in self.entries else ""

    def word(self, key: str) -> str:
        """A value that is not prose, so that `#` can only begin a comment."""
        return re.sub(r"(^|\s)#.*", "", self.text(key)).strip()

    def words(self, key: str) -> tuple[str, ...]:
        return tuple(re.findall(r"\w[\w-]*", self.word(key)))

    def flag(self, key: str) -> bool:
        word = self.word(key).lower()
        if word not in _YES + _NO:
            self._refuse(key, "Write `true` or `false`.")
        return word in _YES

    def number(self, key: str) -> int | None:
        if found := re.fullmatch(r"([0-9]{1,6})(\s*min\w*)?", self.word(key)):
            return int(found[1])
        if self.word(key):
            self._refuse(key, "Write a whole number.")
        return None

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        word = self.word(key).lower()
        if word and word not in choices:
            self._refuse(key, f"Write one of: {', '.join(choices)}.")
        return word if word in choices else None

    def identity(self) -> tuple[str, str]:
        """The id and the title, without which a file is of no use. Raises ContentError."""
        if not self.word("id"):
            raise ContentError(self.line("id"), "The front matter has no `id`. Add a line such as `id: tool-errors`.")
        if not is_id(self.word("id")):
            raise ContentError(self.line("id"), f"`{self.word('id')[:80]}` cannot be an id. {ID_RULE}")
        if not self.text("title"):
            raise ContentError(self.line("title"), "The front matter has no `title`. Add a line `title: …`.")
        return self.word("id"), self.text("title")

    def warn_of_unknown(self, known: Collection[str]) -> None:
        for key, entry in self.entries.items():
            if key not in known:
                close = difflib.get_close_matches(key, known, n=1)
                fix = f"Did you mean `{close[0]}`?" if close else f"The keys are: {', '.join(known)}."
                self.problems.append(Problem(self.path, entry.line, f"The key `{key}` is ignored. {fix}", "warning"))

    def _refuse(self, key: str, fix: str) -> None:
        self.problems.append(Problem(self.path, self.line(key), f"`{key}` cannot be `{self.word(key)[:80]}`. {fix}"))


def read_front_matter(text: str, path: Path) -> FrontMatter:
    """Raises ContentError."""
    lines = text.split("\n")
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if not re.fullmatch(r"-{3,}", lines[start].strip()):
        raise ContentError(
            start + 1, "The file has no front matter. Begin it with four lines: `---`, `id: …`, `title: …` and `---`."
        )
    end = next((index for index in range(start + 1, len(lines)) if _FENCE.fullmatch(lines[index].strip())), None)
    if end is None:
        raise ContentError(start + 1, "The front matter never ends. Add a line `---` after its last key.")
    entries = _entries(lines[start + 1 : end], first_line=start + 2)
    return FrontMatter(path, entries, "\n" * (end + 1) + "\n".join(lines[end + 1 :]))


def _entries(lines: list[str], first_line: int) -> dict[str, Entry]:
    parts: dict[str, tuple[int, list[str]]] = {}
    current: list[str] | None = None
    margin = 0
    for number, line in enumerate(lines, first_line):
        content = line.strip()
        if not content or content.startswith("#"):
            continue
        indent = len(line) - len(line.lstrip())
        found = _ENTRY.fullmatch(content)
        if current is not None and (indent > margin + bool(found) or content.startswith("- ")):
            current.append(content)
            continue
        if not found:
            raise ContentError(
                number,
                "This line of the front matter is not `key: value`. "
                "Indent it if it continues the line above, or end the front matter before it with `---`.",
            )
        key = re.sub(r"[ -]", "_", found["key"].strip().lower())
        if key in parts:
            raise ContentError(number, f"`{key}` was already given on line {parts[key][0]}. Remove one of the two.")
        value = found["value"].strip()
        current, margin = [] if re.fullmatch(r"[>|][+-]?", value) else [value], indent
        parts[key] = (number, current)
    return {key: Entry(" ".join(pieces).strip(), number) for key, (number, pieces) in parts.items()}


def _unquoted(value: str) -> str:
    if not (quoted := _QUOTED.fullmatch(value)):
        return value
    try:
        return str(yaml.safe_load(quoted[1])).encode().decode().strip()
    except (yaml.YAMLError, ValueError):
        return quoted[1][1:-1]
