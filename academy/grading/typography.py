"""Punctuation that phones and web pages put into code, where it looks right and is not."""

import re

from academy.grading.messages import say
from academy.grading.verdict import Fault

_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"
_ZERO_WIDTH = "\u200b\u200c\u200d\u2060\ufeff"
_PLAIN = str.maketrans(_SPACES, " " * len(_SPACES), _ZERO_WIDTH)
# Comments and real strings are matched only to be passed over: any character is welcome there.
_TOKEN = re.compile(
    r"""\#[^\n]*|"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
    rf"""|(?P<quoted>[“”„][^“”"\n]*[“”"]?|[‘’][^‘’'\n]*[‘’']?)|(?P<invisible>[{_SPACES}{_ZERO_WIDTH}])""",
    re.S,
)


def punctuation_fault(source: str, line: int) -> Fault | None:
    """Explain a syntax error on that line, if such a character is its cause."""
    for token in _TOKEN.finditer(source):
        if token.lastgroup and source.count("\n", 0, token.start()) + 1 == line:
            point = f"U+{ord(token[0][0]):04X}"
            quoted = token.lastgroup == "quoted"
            code = "curly-quote" if quoted else "invisible-character"
            message = say(code, line=line, character=f"{token[0][0]} ({point})" if quoted else point)
            column = token.start() - source.rfind("\n", 0, token.start())
            return Fault(code, message, line, column, repaired=_TOKEN.sub(_mend, source))
    return None


def _mend(token: re.Match[str]) -> str:
    text = token[0]
    if token.lastgroup == "quoted":
        return text[0].translate(_STRAIGHT) + text[1:-1] + text[1:][-1:].translate(_STRAIGHT)
    return text.translate(_PLAIN) if token.lastgroup else text
