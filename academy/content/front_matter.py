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
from django.utils.translation import gettext_lazy as _

from academy.content.languages import worded
from academy.content.records import ContentError, Problem, Words

MAX_ID_LENGTH = 64
ID_RULE = worded(
    "Use up to {limit} lower-case letters, digits, hyphens and underscores, such as `tool-errors`.", limit=MAX_ID_LENGTH
)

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
            self._refuse(key, _("Write `true` or `false`."))
        return word in _YES

    def number(self, key: str) -> int | None:
        if found := re.fullmatch(r"([0-9]{1,6})(\s*min\w*)?", self.word(key)):
            return int(found[1])
        if self.word(key):
            self._refuse(key, _("Write a whole number."))
        return None

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        word = self.word(key).lower()
        if word and word not in choices:
            self._refuse(key, worded("Write one of: {names}.", names=", ".join(choices)))
        return word if word in choices else None

    def choices(self, key: str, choices: Collection[str]) -> tuple[str, ...]:
        """Those of the choices that the value lists. Any other word is ignored, with a warning."""
        words = [word.lower() for word in self.words(key)]
        fix = worded("Write one of: {names}.", names=", ".join(choices))
        for word in dict.fromkeys(words):
            if word not in choices:
                message = worded("`{key}` cannot be `{value}`. {fix}", key=key, value=word[:80], fix=fix)
                self.problems.append(Problem(self.path, self.line(key), message, "warning"))
        return tuple(choice for choice in choices if choice in words)

    def identity(self) -> tuple[str, str]:
        """The id and the title, without which a file is of no use. Raises ContentError."""
        if not self.word("id"):
            raise ContentError(
                self.line("id"), _("The front matter has no `id`. Add a line such as `id: tool-errors`.")
            )
        if not is_id(self.word("id")):
            raise ContentError(
                self.line("id"), worded("`{id}` cannot be an id. {rule}", id=self.word("id")[:80], rule=ID_RULE)
            )
        if not self.text("title"):
            raise ContentError(self.line("title"), _("The front matter has no `title`. Add a line `title: …`."))
        return self.word("id"), self.text("title")

    def warn_of_unknown(self, known: Collection[str], *, but_on: Collection[int] = ()) -> None:
        """`but_on` are lines that already have an error."""
        for key, entry in self.entries.items():
            if key in known or entry.line in but_on:
                continue
            if close := difflib.get_close_matches(key, known, n=1):
                fix = worded("Did you mean `{word}`?", word=close[0])
            else:
                fix = worded("The keys are: {names}.", names=", ".join(known))
            message = worded("The key `{key}` is ignored. {fix}", key=key, fix=fix)
            self.problems.append(Problem(self.path, entry.line, message, "warning"))

    def _refuse(self, key: str, fix: Words) -> None:
        self.problems.append(
            Problem(
                self.path,
                self.line(key),
                worded("`{key}` cannot be `{value}`. {fix}", key=key, value=self.word(key)[:80], fix=fix),
            )
        )


def read_front_matter(text: str, path: Path) -> FrontMatter:
    """Raises ContentError."""
    lines = text.split("\n")
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if not re.fullmatch(r"-{3,}", lines[start].strip()):
        raise ContentError(
            start + 1,
            _("The file has no front matter. Begin it with four lines: `---`, `id: …`, `title: …` and `---`."),
        )
    end = next((index for index in range(start + 1, len(lines)) if _FENCE.fullmatch(lines[index].strip())), None)
    if end is None:
        raise ContentError(start + 1, _("The front matter never ends. Add a line `---` after its last key."))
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
                _(
                    "This line of the front matter is not `key: value`. Indent it if it continues the line above,"
                    " or end the front matter before it with `---`."
                ),
            )
        key = re.sub(r"[ -]", "_", found["key"].strip().lower())
        if key in parts:
            raise ContentError(
                number,
                worded("`{key}` was already given on line {line}. Remove one of the two.", key=key, line=parts[key][0]),
            )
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
