"""What learners first answered to each question of a lesson."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Count
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from academy.content.questions import InvalidAnswerError, Question
from academy.content.records import Lesson
from academy.progress.models import Answer
from academy.reports import cells
from academy.reports.lesson_health import Health
from academy.reports.scope import Scope
from academy.reports.shares import Share
from academy.reports.tables import Column, Table, share

_MOST_ANSWERS = 6


class Choice(NamedTuple):
    text: str
    correct: bool
    chosen: Share


@dataclass(frozen=True)
class QuestionTable:
    question: Question
    missed: Share
    table: Table[Choice]


def first_answers_in(scope: Scope, lesson_id: str) -> dict[str, Counter[tuple[str, ...]]]:
    """By question id, how many learners first gave each answer."""
    answers = scope.theirs(Answer.objects.filter(lesson_id=lesson_id, first=True))
    found: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for question_id, chosen, count in answers.values_list("question_id", "chosen").annotate(Count("pk")):
        found[question_id][tuple(chosen)] += count
    return dict(found)


def question_tables(
    lesson: Lesson, health: Health, answers: dict[str, Counter[tuple[str, ...]]]
) -> list[QuestionTable]:
    columns: list[Column[Choice]] = [
        Column(_("First answer"), attrgetter("text"), _choice_html),
        Column(_("Right answer"), attrgetter("correct"), on_screen=False),
        share(_("Learners"), attrgetter("chosen")),
    ]
    return [
        QuestionTable(
            question,
            health.misses.get(question.id, Share()),
            Table(
                f"question-{question.id}",
                _("Question %(number)s") % {"number": place},
                columns,
                choices_of(question, answers.get(question.id, Counter())),
            ),
        )
        for place, question in enumerate(lesson.page(get_language()).questions, start=1)
    ]


def choices_of(question: Question, answers: Counter[tuple[str, ...]]) -> list[Choice]:
    """Each option of a question that has a choice of them. For any other, the most common whole answers."""
    total = answers.total()
    texts = {option.id: cells.plain(option.html) for option in question.options}
    removed = _("An option that has since changed")
    if question.kind in ("order", "gaps", "match"):
        common = sorted(answers.items(), key=lambda item: (-item[1], item[0]))[:_MOST_ANSWERS]
        return [
            Choice(
                " · ".join(part if question.kind == "gaps" else texts.get(part, removed) for part in answer),
                _is_right(question, answer),
                Share(count, total),
            )
            for answer, count in common
        ]
    choices = [
        Choice(texts[option.id], option.correct, Share(sum(n for ids, n in answers.items() if option.id in ids), total))
        for option in question.options
    ]
    if gone := sum(count for ids, count in answers.items() if not texts.keys() >= set(ids)):
        choices.append(Choice(removed, False, Share(gone, total)))
    return choices


def _is_right(question: Question, answer: tuple[str, ...]) -> bool:
    try:
        return question.mark(answer).correct
    except InvalidAnswerError:
        return False


def _choice_html(choice: Choice) -> SafeString:
    return format_html("{} {}", choice.text, cells.badge(_("Right answer"), "success") if choice.correct else "")
