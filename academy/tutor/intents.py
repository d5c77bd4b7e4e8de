"""What a question is after, as far as its wording tells, in English or Spanish."""

import re
from enum import Enum, auto

from django.utils.translation import gettext_noop

from academy.content.languages import in_every_language
from academy.content.text import fold


class Intent(Enum):
    SOLUTION = auto()
    HINT = auto()
    # Why the learner's own code does what it does.
    DIAGNOSIS = auto()
    # Stuck, without saying on what.
    HELP = auto()
    THANKS = auto()
    GREETING = auto()
    TOPIC = auto()


# Matched against lower case without accents or apostrophes. The first that matches wins.
_WORDINGS = {
    Intent.HINT: r"(?<!type\ )\b(hints?|clue|nudge|pistas?)\b",
    Intent.SOLUTION: r"""
        \b(solution|solucion|resuelve(lo|melo)?|hazlo|hazmelo|escribelo|escribemelo|arreglalo|arreglamelo)\b
        | \b(give|show|tell|send)\ (me\ )?the\ (right\ |correct\ )?(answer|code)\b
        | \b(finished|full|complete|whole|working|correct)\ (code|handler|function|answer|file)\b
        | \b(write|do|solve|fix|finish)\ .{0,30}\bfor\ me\b | ^(just\ )?(solve|write)\ (it|the\ code)\b
        | \b(dame|dime|muestrame|pasame|escribe|escribeme)\ (el\ codigo|la\ respuesta|la\ funcion)\b
        | \b(codigo|funcion|archivo|manejador)\ (complet|terminad|correct)[oa]\b
    """,
    Intent.DIAGNOSIS: r"""
        \bmy\ (code|answer|attempt|check|run|mistake|error|program)\b
        | \b(whats|what\ is|what\ went|whats\ still|doing|did\ i\ do|did\ i\ get|is\ it|is\ this|anything)\ wrong\b
        | \b(it|this|that|my\ \w+|the\ (check|scenario|test)s?|scenario\ \w+)\ (is\ |still\ |keeps?\ )*
            (fail(s|ed|ing)?|crash(es|ed|ing)?|broken)\b
        | \b(doesnt|does\ not|wont|isnt|not|didnt|cant|dont)\ (it\ |this\ |i\ |my\ \w+\ )?(work|pass)(ing)?\b
        | \b(this|that)\ error\b | \b(am\ i|did\ i)\ (miss|missing|fail|failing)\b
        | \bis\ (this|it)\ (right|ok|correct)\b | ^(why|por\ ?que)$
        | \bmi\ (codigo|respuesta|intento|error|programa)\b | \b(este|ese)\ error\b
        | \b(esta|estoy\ haciendo|hago|hice|tengo)\ mal\b | \bme\ (falta|equivoco|equivoque|falla|sale)\b
        | \bno\ (me\ )?(funciona|pasa|anda|aprueba)\b | \b(por\ ?que|que)\ (esto\ )?falla\b(?!\ (un|una)\b)
        | \b(sigue|esta)\ fallando\b | \bmi\ \w+\ falla\b | \besta\ bien\b | ^falla\b
    """,
    Intent.HELP: r"""
        \b(stuck|lost|no\ idea|atascad[oa]|perdid[oa]|trabad[oa]|ni\ idea)\b
        | ^(please\ |can\ you\ |i\ need\ )?help(\ me)?(\ please)?$ | ^i\ dont\ (get|understand)(\ it|\ this)?$
        | \b(where|how)\ (do\ i|to|should\ i)\ (start|begin)$ | \bwhat\ (now|next|(do|should)\ i\ do(\ now|\ next)?)$
        | ^(necesito\ )?ayuda(me)?(\ por\ favor)?$ | ^no\ (lo\ )?entiendo(\ nada)?$
        | \b(donde|como)\ (empiezo|empezar|sigo)$ | \b(y\ ahora\ que|que\ hago(\ ahora)?)$
    """,
    Intent.THANKS: r"^(ok\ |vale\ |muchas\ )?(thanks|thank\ you|gracias)(\ a\ lot)?$",
    Intent.GREETING: r"^(hi|hello|hey|hola|buenas|buenos\ dias)(\ there)?$",
}
# What the panel's button asks, which must be understood in a language that has no wordings above.
_WHAT_IS_WRONG = gettext_noop("Why does my code fail?")
_PATTERNS = {intent: re.compile(wording, re.VERBOSE) for intent, wording in _WORDINGS.items()}


def intent_of(question: str) -> Intent:
    if question in in_every_language(_WHAT_IS_WRONG).values():
        return Intent.DIAGNOSIS
    words = " ".join(plain_words(question))
    return next((intent for intent, pattern in _PATTERNS.items() if pattern.search(words)), Intent.TOPIC)


def plain_words(text: str) -> list[str]:
    """The words in lower case, without accents or apostrophes."""
    return re.findall(r"\w+", re.sub("['’]", "", fold(text)))
