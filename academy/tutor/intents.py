"""The few requests that are told by their wording, in English or Spanish. Any other message is a question."""

import re
from enum import Enum, auto

from academy.content.text import fold


class Intent(Enum):
    SOLUTION = auto()
    HINT = auto()
    # The last reply was not enough.
    SIMPLER = auto()
    # Stuck, without saying on what.
    HELP = auto()
    THANKS = auto()
    GREETING = auto()
    QUESTION = auto()
    # Other names for QUESTION. Whether it is about the code or a topic depends on the situation, not on its wording.
    DIAGNOSIS = TOPIC = QUESTION


# Matched against lower case without accents or apostrophes. The first that matches wins. A request that is missed
# here still gets the diagnosis, so these lean towards missing one: a hint that is taken cannot be put back.
_WORDINGS = {
    Intent.HINT: r"""
        ^(?!.*\b(dont\ (want|need|give)|without|no\ (more|hints?|clue|quiero|me\ des|mas)|sin)\b)
        (?!(what|why|how|does|is|que|por|como|para)\b(?!.*\b(next|siguiente|about\ a)\b))
        (.*\b(an?|another|next|any|some|more|first|small|little|una|otra|siguiente|alguna|primera|mas|dame)\ )?
        (hints?|clue|nudge|pist(it)?as?)\b(?!\ de\ tipo)
    """,
    Intent.SOLUTION: r"""
        \b(give|show|tell|send|want|whats|what\ is|dame|dime|muestrame|pasame|quiero|cual\ es)\ (me\ )?(the|el|la)
            \ (\w+\ )?(solution|answer|solucion|respuesta)\b
        | \b(give|show|send|write|dame|muestrame|pasame|escribeme)\ (me\ )?(the|el)\ (code|codigo)(\ \w+)?$
        | \b(give|show|write)\ (me\ )?the\ (finished|full|complete|whole|working|correct)\b
        | \b(write|do|solve|finish)\ (it|this)\ for\ me\b | \b(resuelve|haz|escribe)(me)?lo\b
        | ^(solution|solucion)\b
    """,
    Intent.SIMPLER: r"""
        \b(simpler|simply|simplify|easier|(simple|plain|other)\ (words|terms|english)|more\ detail|eli5)\b
        | \b(mas\ (simple|sencill[oa]|facil|claro|despacio)|simplifica\w*|otras\ palabras|otra\ (forma|manera))\b
        | \b(still\ dont|sigo\ sin)\b
    """,
    Intent.HELP: r"\b(stuck|atascad[oa]|trabad[oa])$ | ^(help|ayuda)(\ me|me)?(\ please|\ por\ favor)?$",
    Intent.THANKS: r"^(ok\ |vale\ |muchas\ )?(thanks|thank\ you|gracias)(\ a\ lot)?$",
    Intent.GREETING: r"^(hi|hello|hey|hola|buenas|buenos\ dias)(\ there)?$",
}
_PATTERNS = {intent: re.compile(wording, re.VERBOSE) for intent, wording in _WORDINGS.items()}
_ORDINALS = (
    "first|1st|primer[oa]?",
    "second|2nd|segund[oa]",
    "third|3rd|tercer[oa]?",
    "fourth|4th|cuart[oa]",
    "fifth|5th|quint[oa]",
    "sixth|6th|sext[oa]",
)
_SCENARIO = "(?:scenario|test|check|case|escenario|prueba|caso)"


def intent_of(question: str) -> Intent:
    words = " ".join(plain_words(question))
    return next((intent for intent, pattern in _PATTERNS.items() if pattern.search(words)), Intent.QUESTION)


def scenario_number(question: str) -> int | None:
    """The scenario that the question names by its place, counted from 1."""
    words = " ".join(plain_words(question))
    for number, ordinal in enumerate(_ORDINALS, 1):
        if re.search(rf"\b({ordinal}) ({_SCENARIO}|one)\b|\b{_SCENARIO} {number}\b", words):
            return number
    return None


def plain_words(text: str) -> list[str]:
    """The words in lower case, without accents or apostrophes."""
    return re.findall(r"\w+", re.sub("['’]", "", fold(text)))
