"""Why a wrong answer is wrong, where no option's own explanation says so, and what the right one is. All are HTML."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from django.utils.html import escape, format_html, strip_tags
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from academy.content.questions import Marking, Question, Slot

_BLOCK = re.compile(r"<(p|pre|div|ul|ol)\b")
_TAG_OR_ENTITY = r"<[^>]*>|&#?\w+;"
_LEAST_LIKENESS = 0.8


def reasons_for(question: Question, answer: Sequence[str], marking: Marking) -> tuple[str, ...]:
    """They correct one mistake rather than list the answer, so that there is something left to work out."""
    explain = {"order": _for_order, "match": _for_pairs, "gaps": _for_gaps}.get(question.kind, _for_options)
    return tuple(filter(None, explain(question, answer, marking)))


def key_of(question: Question) -> tuple[str, ...]:
    """The right answer, item by item, for the kinds whose options cannot simply be ticked."""
    options = {option.id: _inline(option.html) for option in question.options}
    if question.kind == "order":
        return tuple(options.values())
    if question.kind == "match":
        return tuple(format_html("{} → {}", _inline(slot.html), options[slot.accepted[0]]) for slot in question.slots)
    return tuple(_code_of(slot.accepted[0]) for slot in question.slots)


def _for_options(question: Question, answer: Sequence[str], marking: Marking) -> Iterator[str]:
    wrong = [option for option in question.options if option.id in answer and not option.correct]
    missed = [option for option in question.options if option.id not in answer and option.correct]
    if not wrong:
        words = ngettext(
            "You left out {count} right option. A clue:",
            "You left out {count} right options. A clue to one:",
            len(missed),
        )
        yield _sentence(words, count=len(missed))
        yield missed[0].explanation_html or question.explanation_html
    elif not any(option.explanation_html for option in wrong):
        yield question.explanation_html or "".join(option.explanation_html for option in missed[:1])


def _for_order(question: Question, answer: Sequence[str], marking: Marking) -> Iterator[str]:
    places = {option.id: place for place, option in enumerate(question.options)}
    late, early = next(pair for pair in pairwise(map(places.__getitem__, answer)) if pair[0] > pair[1])
    first, second = question.options[early], question.options[late]
    yield _sentence(_("{first} has to come before {second}."), first=_named(first.html), second=_named(second.html))
    yield first.explanation_html or second.explanation_html or question.explanation_html


def _for_pairs(question: Question, answer: Sequence[str], marking: Marking) -> Iterator[str]:
    index = marking.parts.index(False)
    slot, given = question.slots[index], answer[index]
    chosen = next((option for option in question.options if option.id == given), None)
    owner = next((each for each in question.slots if given in each.accepted), None)
    if chosen and owner:
        names = {"choice": _named(chosen.html), "owner": _named(owner.html), "item": _named(slot.html)}
        yield _sentence(_("{choice} goes with {owner}, not with {item}."), **names)
    yield (owner or slot).explanation_html or question.explanation_html


def _for_gaps(question: Question, answer: Sequence[str], marking: Marking) -> Iterator[str]:
    unsolved = [slot for slot, right in zip(question.slots, marking.parts, strict=True) if not right]
    secrets = [text for slot in unsolved for text in slot.accepted]
    for number, (slot, typed, right) in enumerate(zip(question.slots, answer, marking.parts, strict=True), 1):
        if not right:
            words = _what_is_off(typed.strip(), slot, question.slots)
            yield _sentence(words, number=number, typed=_code_of(typed.strip()), start=_code_of(slot.accepted[0][:1]))
            yield _without(secrets, slot.explanation_html)
    if not any(slot.explanation_html for slot in unsolved):
        yield _without(secrets, question.explanation_html)


def _what_is_off(typed: str, slot: Slot, slots: Sequence[Slot]) -> str:
    if any(typed in other.accepted for other in slots):
        return _("Gap {number}: {typed} belongs in another gap.")
    if any(typed.casefold() == text.casefold() for text in slot.accepted):
        return _("Gap {number}: {typed} is the right word, but capitals matter.")
    if any(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", typed) for text in slot.accepted):
        return _("Gap {number}: {typed} holds the answer and something more. Type only what is missing.")
    if any(SequenceMatcher(None, typed.lower(), text.lower()).ratio() >= _LEAST_LIKENESS for text in slot.accepted):
        return _("Gap {number}: {typed} is close. Check each character.")
    if len(slot.accepted[0]) > 2:
        return _("Gap {number}: {typed} does not fit. The answer begins with {start}.")
    return _("Gap {number}: {typed} does not fit.")


def _without(secrets: Sequence[str], html: str) -> str:
    """An explanation as a clue: with a blank wherever it names an answer."""
    spellings = {each for text in secrets for each in (escape(text), escape(text).replace("&#x27;", "'"))}
    words = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = re.compile(rf"(?P<secret>(?<!\w)(?:{words})(?!\w))|{_TAG_OR_ENTITY}", re.IGNORECASE)
    return pattern.sub(lambda found: "___" if found["secret"] else found[0], html)


def _code_of(text: str) -> SafeString:
    return format_html("<code>{}</code>", text)


def _sentence(words: str, **values: object) -> str:
    return format_html("<p>{}</p>", format_html(words, **values))


def _named(html: str) -> SafeString:
    return format_html("<q>{}</q>", _inline(html))


def _inline(html: str) -> SafeString:
    """An item's HTML, which the lesson's renderer has sanitised, as part of a sentence."""
    return mark_safe(strip_tags(html) if _BLOCK.search(html) else html)
