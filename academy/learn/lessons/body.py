"""A lesson's body as it is shown: prose whose samples can be run, copied and opened, and questions as forms."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from urllib.parse import urlencode

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import get_language

from academy.content.questions import Question
from academy.content.records import Lesson, Page, Prose
from academy.learn.lessons.quiz import Quiz, quiz_for

_SAMPLE = re.compile(r'(<div class="sample" data-sample="(\d+)">)(.*?</pre>)', re.DOTALL)
_REQUEST = re.compile(r'<figure class="rpc rpc-request" data-sample=.*?</pre>', re.DOTALL)


def blocks_of(page: Page, lesson: Lesson | None, answers: Mapping[str, Sequence[str]]) -> list[Prose | Quiz]:
    """Without a lesson it is a preview, in which nothing can be answered or opened."""
    blocks: list[Prose | Quiz] = []
    runnable = tuple(sample.runnable for sample in page.samples)
    for block in page.body:
        if isinstance(block, Prose):
            blocks.append(_with_buttons(block, lesson.id, runnable, get_language()) if lesson else block)
        elif lesson:
            blocks.append(lesson_quiz(lesson, page, block, answers.get(block.id, ())))
        else:
            blocks.append(quiz_for(block, number=page.questions.index(block) + 1, total=len(page.questions)))
    return blocks


def lesson_quiz(
    lesson: Lesson, page: Page, question: Question, answer: Sequence[str], *, incomplete: bool = False
) -> Quiz:
    action = reverse("lesson_answer", args=[lesson.id, question.id])
    number, total = page.questions.index(question) + 1, len(page.questions)
    return quiz_for(question, answer, action=action, number=number, total=total, incomplete=incomplete)


@lru_cache(maxsize=1024)
def _with_buttons(prose: Prose, lesson_id: str, runnable: tuple[bool, ...], language: str) -> Prose:
    """`language` is the active one, and is here to keep the cache's entries apart."""

    def for_code(match: re.Match[str]) -> str:
        opening, index, code = match.groups()
        runs = runnable[int(index)]
        context = {"query": urlencode({"lesson": lesson_id, "sample": index}), "runs": runs}
        bar = render_to_string("learn/lessons/_sample_bar.html", context)
        return opening + bar + code + (render_to_string("learn/samples/_buttons.html") if runs else "")

    def for_request(match: re.Match[str]) -> str:
        return match[0] + render_to_string("learn/samples/_buttons.html", {"is_request": True})

    return Prose(_REQUEST.sub(for_request, _SAMPLE.sub(for_code, prose.html)))
