"""Neither length nor position gives an answer away."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from academy.content.languages import worded
from academy.content.markdown.raw_html import text_of
from academy.content.questions import Question
from academy.content.records import Page, Problem, Words

# A habit is reported when luck alone would do as well less often than this.
_SUSPICIOUS_ODDS = 0.04
# One right option stands out when it is this many times as long as any other, and longer by this many characters.
_STANDOUT_RATIO = 2
_STANDOUT_MARGIN = 30

# From the options' lengths to the indexes that a guesser would pick among.
_HABITS: Sequence[tuple[Words, Callable[[list[int]], list[int]]]] = [
    (
        _("the longest option"),
        lambda lengths: [index for index, length in enumerate(lengths) if length == max(lengths)],
    ),
    (
        _("the shortest option"),
        lambda lengths: [index for index, length in enumerate(lengths) if length == min(lengths)],
    ),
    (_("the first option"), lambda lengths: [0]),
    (_("the second option"), lambda lengths: [1]),
    (_("the third option"), lambda lengths: [2] if len(lengths) > 2 else [0, 1]),
    (_("the last option"), lambda lengths: [len(lengths) - 1]),
]


def check_standouts(page: Page) -> Iterator[Problem]:
    for question in _single_choice(page):
        lengths = _lengths(question)
        right = lengths.pop(_right(question))
        if right >= max(_STANDOUT_RATIO * max(lengths), max(lengths) + _STANDOUT_MARGIN):
            message = worded(
                "The right option of `{id}` is by far the longest. Even out their lengths.", id=question.id
            )
            yield Problem(page.path, question.line, message, "warning")


def check_habits(pages: Iterable[Page], subject: Words, path: Path) -> Iterator[Problem]:
    """`subject` names the pages, which are all in one language, and `path` is where to report on them."""
    questions = [question for page in pages for question in _single_choice(page)]
    chances = [1 / len(question.options) for question in questions]
    for option, habit in _HABITS:
        picks = [(question, habit(_lengths(question))) for question in questions]
        wins = [(question.id, 1 / len(picked)) for question, picked in picks if _right(question) in picked]
        score = int(sum(share for _, share in wins))
        if _odds_of_at_least(score, chances) < _SUSPICIOUS_ODDS:
            examples = ", ".join(f"`{question_id}`" for question_id, _ in wins[:8])
            message = worded(
                "Always picking {option} answers {score} of the {total} questions in {subject}, where chance "
                "answers {chance:.0f}. Reword or reorder some, such as {examples}.",
                option=option,
                score=score,
                total=len(questions),
                subject=subject,
                chance=sum(chances),
                examples=examples,
            )
            yield Problem(path, 1, message, "warning")


def _single_choice(page: Page) -> list[Question]:
    return [question for question in page.questions if question.kind in ("one", "predict")]


def _lengths(question: Question) -> list[int]:
    return [len(text_of(option.html)) for option in question.options]


def _right(question: Question) -> int:
    return [option.correct for option in question.options].index(True)


def _odds_of_at_least(score: int, chances: list[float]) -> float:
    odds = [1.0]
    for chance in chances:
        odds = [missed * (1 - chance) + hit * chance for missed, hit in zip([*odds, 0], [0, *odds], strict=True)]
    return sum(odds[score:])
