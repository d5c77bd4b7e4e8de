"""The glossary entry and the passages of the lessons that answer a question, if any do."""

import math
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
_MOST_KEYWORDS = 12
_CANDIDATES = 12
# A search finds something for almost any question. To be offered, a passage must hold this share of its keywords.
_LEAST_COVERAGE = 0.6
_THIS_LESSON_BOOST = 1.5
_QUOTE_CHARS = 450

_FILLER = frozenset(
    plain_words(
        """
        a about actually all also am an and any are as at be been between but by can could define did difference do does
        doesn't don't exactly explain for from get happen happens has have here how I I'm if in instead into is isn't it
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


def best_passages(question: str, situation: Situation) -> list[Found]:
    keywords = _keywords(question)[:_MOST_KEYWORDS]
    if not keywords:
        return []
    terms = [_from_term(term) for term in situation.glossary if _names(keywords, term)]
    passages = [_from_hit(hit, keywords, situation) for hit in _relevant_hits(keywords, situation)]
    return [found for found in terms[:1] + passages if found.quote][:_MOST_FOUND]


def _keywords(text: str) -> list[str]:
    words = (part for word in plain_words(text) for part in word.split("_"))
    return list(dict.fromkeys(word for word in words if word and word not in _FILLER))


def _names(keywords: list[str], term: Term) -> bool:
    asked = {word.removesuffix("s") for word in keywords}
    return any(asked == {word.removesuffix("s") for word in _keywords(name)} for name in (term.name, term.other_name))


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
    link = f"[{_('Glossary')}: {escaped(term.name)}](<{reverse('glossary')}#{term.id}>)"
    return Found(link, _quote(term.name, blocks_of(term.html)))


def _from_hit(hit: Hit, keywords: list[str], situation: Situation) -> Found:
    page, passage = hit.lesson.page(situation.language), hit.passage
    here = hit.lesson.id == situation.lesson.id
    label = ": ".join(dict.fromkeys(filter(None, ["" if here and passage.heading else page.title, passage.heading])))
    address = reverse("lesson_link", args=[hit.lesson.id]) + (f"#{passage.anchor}" if passage.anchor else "")
    blocks = [block for block in blocks_of(passage.html) if not block.startswith("```")]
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
