"""Quick checks, and how an answer to one is marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Kind = Literal["one", "several", "order", "gaps", "match", "predict"]

# What a phone's keyboard, or a word processor, puts in place of the key that was pressed.
_PHONE_PUNCTUATION = str.maketrans("“”‘’–−", "\"\"''--")


@dataclass(frozen=True)
class Option:
    # The same in every language and after reordering. It says nothing of whether the option is right.
    id: str
    html: str
    explanation_html: str = ""
    correct: bool = False


@dataclass(frozen=True)
class Slot:
    """A gap to fill, or the left half of a pair."""

    html: str
    # For a gap, the texts that may be typed. For a pair, the id of its option.
    accepted: tuple[str, ...]
    explanation_html: str = ""


@dataclass(frozen=True)
class Marking:
    correct: bool
    # For each value of the answer, whether it is right.
    parts: tuple[bool, ...]


class InvalidAnswerError(ValueError):
    """The answer is incomplete, or names an option that the question does not have."""


@dataclass(frozen=True)
class Question:
    """An answer is a list of strings.

    one, predict: one option id. several: the chosen ids. order: every id, in order.
    gaps: the text typed in each slot. match: an option id for each slot.
    """

    # Unique within its lesson, and permanent.
    id: str
    kind: Kind
    line: int
    # In a gaps question, each gap is `<span data-gap="INDEX"></span>`.
    prompt_html: str
    # As authored, which for order and match is the key: shuffle them before showing them.
    options: tuple[Option, ...] = ()
    slots: tuple[Slot, ...] = ()
    explanation_html: str = ""

    def mark(self, answer: Sequence[str]) -> Marking:
        if self.kind in ("gaps", "match"):
            return self._mark_slots(answer)
        ids = [option.id for option in self.options]
        if not answer or len(set(answer)) != len(answer) or not set(answer) <= set(ids):
            raise InvalidAnswerError
        if self.kind == "order":
            if len(answer) != len(ids):
                raise InvalidAnswerError
            parts = tuple(given == wanted for given, wanted in zip(answer, ids, strict=True))
            return Marking(all(parts), parts)
        if self.kind != "several" and len(answer) != 1:
            raise InvalidAnswerError
        right = {option.id for option in self.options if option.correct}
        return Marking(set(answer) == right, tuple(given in right for given in answer))

    def _mark_slots(self, answer: Sequence[str]) -> Marking:
        if len(answer) != len(self.slots) or not all(given.strip() for given in answer):
            raise InvalidAnswerError
        pairs = zip(answer, self.slots, strict=True)
        parts = tuple(_plain(given) in map(_plain, slot.accepted) for given, slot in pairs)
        return Marking(all(parts), parts)


def _plain(typed: str) -> str:
    return " ".join(typed.translate(_PHONE_PUNCTUATION).split())
