"""Fenced code: what its info string asks for, and its highlighted HTML."""

import difflib
import re
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from academy.content.languages import worded
from academy.content.records import Words

# Some lexers take quadratic time, and nobody reads this much code in a lesson.
_MAX_HIGHLIGHTED_LENGTH = 10_000
_ALIASES = {"jsonc": "json", "json5": "json", "jsonl": "json"}
_WORDS = ("run", "script", "unchecked", "request", "fresh", "full", "reply", "output")
_FORMATTER = HtmlFormatter(nowrap=True)


@dataclass(frozen=True)
class Info:
    """The first word is the language, which is all that GitHub reads. The rest are ours."""

    language: str
    words: frozenset[str]

    @classmethod
    def parse(cls, info: str) -> "Info":
        language, *words = info.lower().split() or [""]
        return cls(re.sub(r"[^\w+#-]", "", re.split(r"(?<=\w)[{:,]", language)[0]), frozenset(words))

    @property
    def is_python(self) -> bool:
        return self.language in ("python", "py", "python3")

    @property
    def likely_slip(self) -> Words:
        """A misspelt word would leave a sample unverified, and nobody the wiser."""
        if self.language in ("run", "request", "reply"):
            return worded(
                "`{language}` is taken for the language. Put one before it, as in `text request`.",
                language=self.language,
            )
        for word in sorted(self.words.difference(_WORDS)):
            if close := difflib.get_close_matches(word, _WORDS, n=1, cutoff=0.75):
                return worded(
                    "The word `{word}` is ignored. Did you mean `{other_word}`?", word=word, other_word=close[0]
                )
        return ""


def code_html(code: str, language: str) -> str:
    lexer = _lexer(language) if len(code) <= _MAX_HIGHLIGHTED_LENGTH else None
    body = highlight(code, lexer, _FORMATTER) if lexer and code else escape(code, quote=False)
    attribute = f' class="language-{escape(language)}"' if language else ""
    # A block that scrolls sideways must be reachable by keyboard.
    return f'<pre class="code" tabindex="0" translate="no"><code{attribute}>{body}</code></pre>\n'


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    if language in ("", "text"):
        return None
    try:
        return get_lexer_by_name(_ALIASES.get(language, language), stripnl=False)
    except ClassNotFound:
        return None
