"""The glossary entry and the passages of the lessons that answer a question, if any do."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from academy.content.records import Term
from academy.content.search import Hit, search
from academy.tutor.intents import plain_words
from academy.tutor.markup import blocks_of, escaped, shortened
from academy.tutor.situation import Situation

_MOST_FOUND = 3
_MOST_TERMS = 2
_MOST_KEYWORDS = 12
_CANDIDATES = 12
# A search finds something for almost any question. To be offered, a passage must hold this share of its keywords.
_LEAST_COVERAGE = 0.6
_THIS_LESSON_BOOST = 1.5
_QUOTE_CHARS = 450
# Diagrams, messages and the titles of notes make no sense without their layout.
_FIGURES = re.compile(r'<figure.*?</figure>|<p class="markdown-alert-title">.*?</p>', re.DOTALL)

_FILLER = frozenset(
    plain_words(
        """
        a about actually all also am an and any are as at be been between but by can could define did difference do does
        doesn't don't exactly explain for from get happen happens has have here how
        include put I I'm if in instead into is isn't it
        its just know like make me mean meaning means my need not of on or our please really s should so some tell than
        that the their them then there these they this to understand us use used using versus vs want was way we were
        what what's when where which who why will with work works would you your
        al algo aquí cómo con cuál cuándo de debe debería debo decir define del diferencia dime dónde e el ella en
        entre es esa ese eso esta está este esto exactamente explica explicar explícame favor funciona funcionan hace
        entiendo hacer hago hay la las le lo los lugar me mi mis necesito no o ocurre para pasa pero por
        puede puedes puedo qué quién quiere quiero saber se ser si significa sirve sobre son su sus tengo tiene
        tu un una uno unos usa usar uso vez y ya yo
        """
    )
)


@dataclass(frozen=True)
class Found:
    # Both are Markdown.
    link: str
    quote: str


def named_terms(question: str, situation: Situation) -> list[Found]:
    """The glossary's entries, when the question names one or two and asks about nothing else."""
    asked = _singular(_keywords(question))
    names = [(words, term) for term in situation.glossary for words in _names_of(term) if words and words <= asked]
    # "Tool error" is one term, and not also "tool".
    longest = {term: words for words, term in names if not any(words < other for other, _term in names)}
    if asked and len(longest) <= _MOST_TERMS and set().union(*longest.values()) == asked:
        return [_from_term(term) for term in longest]
    return []


def best_passages(question: str, situation: Situation) -> list[Found]:
    keywords = _keywords(question)[:_MOST_KEYWORDS]
    passages = [_from_hit(hit, keywords, situation) for hit in _relevant_hits(keywords, situation)]
    return [found for found in passages if found.quote]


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


def _relevant_hits(keywords: list[str], situation: Situation) -> list[Hit]:
    hits = search(situation.readable, " ".join(keywords), situation.language)
    hits.sort(key=lambda hit: -hit.score * (_THIS_LESSON_BOOST if hit.lesson.id == situation.lesson.id else 1))
    hits = hits[:_CANDIDATES]
    lessons = {hit.lesson.id: hit.lesson for hit in hits}.values()
    held = Counter(
        (hit.lesson.id, hit.passage.anchor) for word in keywords for hit in search(lessons, word, situation.language)
    )
    needed = math.ceil(len(keywords) * _LEAST_COVERAGE)
    return [hit for hit in hits if held[hit.lesson.id, hit.passage.anchor] >= needed][:_MOST_FOUND]


def _from_term(term: Term) -> Found:
    label = _("Glossary") + f": {escaped(term.name)}"
    return Found(f"[{label}](<{reverse('glossary')}#{term.id}>)", _quote(term.name, blocks_of(term.html)))


def _from_hit(hit: Hit, keywords: list[str], situation: Situation) -> Found:
    page, passage = hit.lesson.page(situation.language), hit.passage
    here = hit.lesson.id == situation.lesson.id
    label = ": ".join(dict.fromkeys(filter(None, ["" if here and passage.heading else page.title, passage.heading])))
    address = reverse("lesson_link", args=[hit.lesson.id]) + (f"#{passage.anchor}" if passage.anchor else "")
    blocks = [block for block in blocks_of(_FIGURES.sub("", passage.html)) if not block.startswith("```")]
    if blocks and passage not in page.faq:
        best = max(blocks, key=lambda block: _mentions(block, keywords))
        blocks = blocks[blocks.index(best) :]
    return Found(f"[{escaped(label)}](<{address}>)", _quote(passage.heading, blocks))


def _mentions(block: str, keywords: list[str]) -> int:
    words = " ".join(plain_words(block))
    return sum(keyword[:5] in words for keyword in keywords)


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
