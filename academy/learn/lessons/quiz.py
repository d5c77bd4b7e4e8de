"""A quick check as a form: what may be shown before and after an answer, and how the form is read back.

Templates get a `Quiz` and never the `Question`, so that they cannot put its key in a page.
"""

import hashlib
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat

from django.http import QueryDict
from django.utils.html import format_html, strip_tags
from django.utils.translation import gettext as _

from academy.content.questions import InvalidAnswerError, Kind, Marking, Option, Question
from academy.learn.lessons.reasons import key_of, reasons_for

_GAP = re.compile(r'<span data-gap="(\d+)"></span>')
_MAX_GAP_CHARACTERS = 200


@dataclass(frozen=True)
class Choice:
    """An option, or for a match or a gap, a slot."""

    id: str
    html: str
    # For an option, "on" when it was picked. For a slot, what was put in it.
    value: str = ""
    # "right", "wrong", "missed", or nothing before an answer.
    state: str = ""
    explanation_html: str = ""

    @property
    def text(self) -> str:
        return html.unescape(strip_tags(self.html)).strip()


@dataclass(frozen=True)
class Quiz:
    id: str
    kind: Kind
    prompt_html: str
    options: tuple[Choice, ...]
    slots: tuple[Choice, ...]
    # "right", "wrong", or nothing before an answer.
    state: str = ""
    # Whether it takes no further answer.
    closed: bool = False
    explanation_html: str = ""
    # Why a wrong answer that can be tried again is wrong.
    reasons_html: tuple[str, ...] = ()
    # The right answer, once a wrong one is final. A gap cannot be found by elimination, so there it comes at once.
    key_html: tuple[str, ...] = ()
    error: str = ""
    # Where the form is posted. Without one it is a preview.
    action: str = ""
    number: int = 0
    total: int = 0

    @property
    def short(self) -> bool:
        """Whether all that was picked is right, and the answer is wrong only for what it leaves out."""
        return self.kind == "several" and self.state == "wrong" and all(each.state != "wrong" for each in self.options)


def quiz_for(
    question: Question,
    answer: Sequence[str] = (),
    *,
    action: str = "",
    number: int = 0,
    total: int = 0,
    final: bool = False,
    incomplete: bool = False,
) -> Quiz:
    """The question as the learner may see it after giving `answer`, if any.

    A wrong answer gets a reason, and can be tried again, unless it is `final`. An `incomplete` one
    keeps what was entered and says what is missing.
    """
    marking = None if incomplete else _marking(question, answer)
    if marking is None and not incomplete:
        answer = ()
    closed = marking is not None and (marking.correct or final)
    slots = _slots(question, answer, marking, closed=closed)
    missed = marking if marking and not marking.correct else None
    return Quiz(
        id=question.id,
        kind=question.kind,
        prompt_html=_GAP.sub(lambda gap: _gap_input(slots, int(gap[1])), question.prompt_html),
        options=_options(question, answer, marking, closed=closed),
        slots=slots,
        state=_state(marking.correct) if marking else "",
        closed=closed,
        explanation_html=question.explanation_html if closed else "",
        reasons_html=reasons_for(question, answer, missed) if missed and not closed else (),
        key_html=key_of(question) if missed and (closed or question.kind == "gaps") else (),
        error=_what_is_missing(question.kind) if incomplete else "",
        action=action,
        number=number,
        total=total,
    )


def answer_from(question: Question, data: QueryDict) -> list[str]:
    """The answer that a posted form holds, in the shape that `Question.mark` takes. It may be incomplete."""
    answer = data.getlist("answer")
    if question.kind == "gaps":
        # Phones type curly quotes where the learner meant straight ones.
        plain = str.maketrans("“”‘’\xa0", "\"\"'' ")
        typed = [text[:_MAX_GAP_CHARACTERS] for text in answer]
        accepted = {text for slot in question.slots for text in slot.accepted}
        return [text if text.strip() in accepted else text.translate(plain) for text in typed]
    # Without JavaScript the items cannot move, so each is given a position instead.
    positions = data.getlist("position")
    if question.kind != "order" or not positions:
        return answer
    placed = dict(zip(positions, answer, strict=False))
    return [placed[str(position)] for position in range(1, len(answer) + 1) if str(position) in placed]


def _marking(question: Question, answer: Sequence[str]) -> Marking | None:
    try:
        return question.mark(answer) if answer else None
    except InvalidAnswerError:
        # The question was edited after it was answered.
        return None


def _state(right: bool) -> str:
    return "right" if right else "wrong"


def _shuffled(question: Question) -> list[Option]:
    """In an order that depends on ids alone, so that it is the same on every visit and in every language."""
    options = sorted(
        question.options, key=lambda option: hashlib.sha256(f"{question.id}/{option.id}".encode()).digest()
    )
    if question.kind in ("order", "match") and tuple(options) == question.options:
        return options[1:] + options[:1]
    return options


def _options(question: Question, answer: Sequence[str], marking: Marking | None, *, closed: bool) -> tuple[Choice, ...]:
    options = _shuffled(question)
    if question.kind == "order" and marking:
        by_id = {option.id: option for option in options}
        return tuple(
            Choice(given, by_id[given].html, "", _state(right), by_id[given].explanation_html if closed else "")
            for given, right in zip(answer, marking.parts, strict=True)
        )
    if question.kind in ("order", "match"):
        return tuple(Choice(option.id, option.html) for option in options)
    return tuple(_pickable(option, option.id in answer, marked=bool(marking), closed=closed) for option in options)


def _pickable(option: Option, picked: bool, *, marked: bool, closed: bool) -> Choice:
    choice = Choice(option.id, option.html, "on" if picked else "")
    if marked and picked:
        return replace(choice, state=_state(option.correct), explanation_html=option.explanation_html)
    if closed:
        return replace(choice, state="missed" if option.correct else "", explanation_html=option.explanation_html)
    return choice


def _slots(question: Question, answer: Sequence[str], marking: Marking | None, *, closed: bool) -> tuple[Choice, ...]:
    states = map(_state, marking.parts) if marking else repeat("")
    return tuple(
        # A slot's explanation names its answer, so it waits until that has been found.
        Choice(str(index), slot.html, given, state, slot.explanation_html if closed or state == "right" else "")
        for index, (slot, given, state) in enumerate(
            zip(question.slots, chain(answer, repeat("")), states, strict=False), start=1
        )
    )


def _gap_input(slots: Sequence[Choice], index: int) -> str:
    slot = slots[index]
    # Every gap has one width, since a fitted one would give the answer's length away.
    return format_html(
        '<input class="quiz-gap" name="answer" value="{}" aria-label="{}" data-state="{}" aria-invalid="{}" size="14" '
        'maxlength="{}" autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false" required>',
        slot.value,
        _("Gap %(number)s") % {"number": slot.id},
        slot.state,
        "true" if slot.state == "wrong" else "false",
        _MAX_GAP_CHARACTERS,
    )


def _what_is_missing(kind: Kind) -> str:
    return {
        "several": _("Select at least one option."),
        "order": _("Give each item a different position."),
        "gaps": _("Fill in every gap."),
        "match": _("Choose a match for every item."),
    }.get(kind) or _("Choose one of the options.")
