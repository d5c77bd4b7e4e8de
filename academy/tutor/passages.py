"""The glossary entry and the passages of the lessons that answer a question, if any do."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from django.urls import reverse
from django.utils.translation import gettext as _

from academy.content.records import Term
from academy.content.search import Hit, holds, search
from academy.tutor.intents import plain_words
from academy.tutor.markup import blocks_of, escaped, shortened
from academy.tutor.situation import Situation

_MOST_FOUND = 3
_MOST_TERMS = 2
_MOST_KEYWORDS = 12
_CANDIDATES = 12
# A search finds something for almost any question. To be offered, one paragraph and its heading must hold this share
# of the keywords. To be about the question, the heading alone must hold the second.
_LEAST_COVERAGE = 0.75
_LEAST_IN_HEADING = 0.6
_QUOTE_CHARS = 450
# Diagrams, messages and the titles of notes make no sense without their layout.
_FIGURES = re.compile(r'<figure.*?</figure>|<p class="markdown-alert-title">.*?</p>', re.DOTALL)

_FILLER = frozenset(
    plain_words(
        """
        a about actually all also am an and any are as at be been between but by can could define did difference
        different do does doesn't don't exactly explain for from get happen happens has have here how include put I I'm
        if in instead into is isn't it its just know like make me mean meaning means my need not of on or our please
        really s should so some tell than that the their them then there these they this to understand us use used using
        versus vs want was way we were what what's when where which who why will with work works would you your
        al algo aquí cómo con cuál cuándo de debe debería debo decir define del diferencia diferencian dime dónde e el
        ella en entre es esa ese eso esta está este esto exactamente explica explicar explícame favor funciona funcionan
        hace entiendo hacer hago hay la las le lo los lugar me mi mis necesito no o ocurre para pasa pero por puede
        puedes puedo qué quién quiere quiero saber se ser si significa sirve sobre son su sus tengo tiene tu un una uno
        unos usa usar uso vez y ya yo
        """
    )
)


# Closed classes: the words that deny, those that point at one's own work, and this page's parts and outcomes.
_DENYING = frozenset(plain_words("can't didn't doesn't don't isn't never not nothing won't nada no nunca"))
_POINTING = frozenset(plain_words("my mine this these here still mi mis mío esto este eso ese aquí sigue"))
_OF_THE_EXERCISE = frozenset(
    plain_words(
        """
        answer bug check code error errors exercise fail failed failing fails fix help hint line mistake output pass
        problem run scenario scenarios solution start task test tests wrong
        arreglar arreglo ayuda código comprobar ejercicio empezar empiezo error errores escenario escenarios falla
        fallan fallo línea mal pista problema prueba pruebas respuesta salida solución tarea
        """
    )
)
# Such as `isError`, `read_text` or -32602: whoever types one is asking about it.
_IDENTIFIER = re.compile(r"\b\w*(?:[a-z][A-Z]|[a-z][_/][a-z])\w*|-32\d{3}")
_DEFINING = re.compile(r"\W*(what(['’]?s| is) an?|qu[eé] es una?|define) ", re.IGNORECASE)


class Subject(Enum):
    """What a question is about, as far as its words alone tell."""

    OWN_WORK = auto()
    # It has some words of the exercise, or too few words to tell.
    UNCLEAR = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Found:
    # Both are Markdown.
    link: str
    quote: str
    # Whether its heading, or a name from the code, is what was asked about. Otherwise it only has the words.
    is_about_it: bool = True
    is_in_this_lesson: bool = False


def subject_of(question: str) -> Subject:
    keywords = set(_keywords(question))
    if keywords <= _OF_THE_EXERCISE or _POINTING.intersection(plain_words(question)):
        return Subject.OWN_WORK
    return Subject.UNCLEAR if len(keywords) < 2 or keywords & _OF_THE_EXERCISE else Subject.OTHER


def is_complaint(question: str) -> bool:
    """Whether it says that something does not happen, which is mostly said of one's own code."""
    return bool(_DENYING.intersection(plain_words(question)))


def named_terms(question: str, situation: Situation) -> list[Found]:
    """The glossary's entries, when the question names one or two and asks about nothing else."""
    asked, terms = _singular(_keywords(question)), _terms_in(question, situation)
    # "The result" is the one on the learner's screen, and "a result" is the idea.
    is_particular = len(asked) == 1 and re.search(r"\b(the|el|la) [a-zà-ú]+\W*$", question) and situation.fails
    if asked and len(terms) <= _MOST_TERMS and set().union(*terms.values()) == asked and not is_particular:
        return [_from_term(term) for term in terms]
    return []


def mentioned_terms(question: str, situation: Situation) -> list[Found]:
    return [_from_term(term) for term in _terms_in(question, situation)]


def best_passages(question: str, situation: Situation) -> list[Found]:
    """Those that hold what was asked, this lesson's first."""
    keywords = _keywords(question)[:_MOST_KEYWORDS]
    # The learner's own function is no subject of the lessons.
    names_code = any(f"def {name}(" not in situation.source for name in _IDENTIFIER.findall(question))
    # One ordinary word says too little to outweigh failing code.
    is_vague = len(set(keywords) - _OF_THE_EXERCISE) < 2 and not names_code and not _DEFINING.match(question)
    if not keywords or (is_vague and situation.fails):
        return []
    hits = search(situation.readable, " ".join(keywords), situation.language)
    own = [hit for hit in hits if hit.lesson.id == situation.lesson.id]
    others = [hit for hit in hits if hit.lesson.id != situation.lesson.id][:_CANDIDATES]
    found = filter(None, (_from_hit(hit, keywords, situation, names_code=names_code) for hit in own + others))
    return sorted(found, key=lambda each: not each.is_about_it)[:_MOST_FOUND]


def _terms_in(question: str, situation: Situation) -> dict[Term, set[str]]:
    asked = _singular(_keywords(question))
    names = [(words, term) for term in situation.glossary for words in _names_of(term) if words and words <= asked]
    # "Tool error" is one term, and not also "tool".
    return {term: words for words, term in names if not any(words < other for other, _term in names)}


def _keywords(text: str) -> list[str]:
    words = (part for word in plain_words(text) for part in word.split("_"))
    return list(dict.fromkeys(word for word in words if word and word not in _FILLER))


def _singular(words: list[str]) -> set[str]:
    return {re.sub("e?s?$", "", word) for word in words}


def _names_of(term: Term) -> list[set[str]]:
    """Its name in each language, and the initials of a name such as Model Context Protocol."""
    names = [term.name, term.other_name]
    initials = ["".join(word[0] for word in name.split()) for name in names if name.istitle() and " " in name]
    return [_singular(_keywords(name)) for name in names + initials]


def _from_term(term: Term) -> Found:
    label = _("Glossary") + f": {escaped(term.name)}"
    return Found(f"[{label}](<{reverse('glossary')}#{term.id}>)", _quote(term.name, blocks_of(term.html)))


def _from_hit(hit: Hit, keywords: list[str], situation: Situation, *, names_code: bool) -> Found | None:
    page, passage = hit.lesson.page(situation.language), hit.passage

    def coverage(text: str) -> float:
        return sum(holds(text, word, page.language) for word in keywords) / len(keywords)

    heading = passage.heading or page.title
    blocks = [block for block in blocks_of(_FIGURES.sub("", passage.html)) if not block.startswith("```")]
    best = max(blocks, key=coverage, default="")
    if not best or coverage(f"{heading} {best}") < _LEAST_COVERAGE:
        return None
    here = hit.lesson.id == situation.lesson.id
    label = ": ".join(dict.fromkeys(filter(None, ["" if here and passage.heading else page.title, passage.heading])))
    address = reverse("lesson_link", args=[hit.lesson.id]) + (f"#{passage.anchor}" if passage.anchor else "")
    quote = _quote(passage.heading, blocks if passage in page.faq else blocks[blocks.index(best) :])
    is_about_it = names_code or coverage(heading) >= _LEAST_IN_HEADING
    return Found(f"[{escaped(label)}](<{address}>)", quote, is_about_it, here)


def _quote(heading: str, blocks: list[str]) -> str:
    """The first block, and as many more as fit."""
    if not blocks:
        return ""
    kept = [shortened(blocks[0], 2 * _QUOTE_CHARS)]
    for block in blocks[1:]:
        if sum(map(len, kept)) + len(block) > _QUOTE_CHARS:
            break
        kept.append(block)
    text = "\n\n".join([f"**{escaped(heading)}**", *kept] if heading else kept)
    return "\n".join(f"> {line}" for line in text.splitlines())
