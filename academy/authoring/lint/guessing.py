"""Neither length nor position gives an answer away."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from academy.content.markdown.raw_html import text_of
from academy.content.questions import Question
from academy.content.records import Page, Problem

# A habit is reported when luck alone would do as well less often than this.
_SUSPICIOUS_ODDS = 0.04
# One right option stands out when it is this many times as long as any other, and longer by this many characters.
_STANDOUT_RATIO = 2
_STANDOUT_MARGIN = 30

# From the options' lengths to the indexes that a guesser would pick among.
_HABITS: Mapping[str, Callable[[list[int]], list[int]]] = {
    "longest": lambda lengths: [index for index, length in enumerate(lengths) if length == max(lengths)],
    "shortest": lambda lengths: [index for index, length in enumerate(lengths) if length == min(lengths)],
    "first": lambda lengths: [0],
    "second": lambda lengths: [1],
    "third": lambda lengths: [2] if len(lengths) > 2 else [0, 1],
    "last": lambda lengths: [len(lengths) - 1],
}


def check_standouts(page: Page) -> Iterator[Problem]:
    for question in _single_choice(page):
        lengths = _lengths(question)
        right = lengths.pop(_right(question))
        if right >= max(_STANDOUT_RATIO * max(lengths), max(lengths) + _STANDOUT_MARGIN):
            message = f"The right option of `{question.id}` is by far the longest. Even out their lengths."
            yield Problem(page.path, question.line, message, "warning")


def check_habits(pages: Iterable[Page], subject: str, path: Path) -> Iterator[Problem]:
    """`subject` names the pages, which are all in one language, and `path` is where to report on them."""
    questions = [question for page in pages for question in _single_choice(page)]
    chances = [1 / len(question.options) for question in questions]
    for name, habit in _HABITS.items():
        picks = [(question, habit(_lengths(question))) for question in questions]
        wins = [(question.id, 1 / len(picked)) for question, picked in picks if _right(question) in picked]
        score = int(sum(share for _, share in wins))
        if _odds_of_at_least(score, chances) < _SUSPICIOUS_ODDS:
            examples = ", ".join(f"`{question_id}`" for question_id, _ in wins[:8])
            message = (
                f"Always picking the {name} option answers {score} of the {len(questions)} questions in {subject}, "
                f"where chance answers {sum(chances):.0f}. Reword or reorder some, such as {examples}."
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
