from collections.abc import Mapping, Sequence

from django import template

from academy.content.records import Lesson, Page, Prose
from academy.learn.lessons.body import blocks_of
from academy.learn.lessons.quiz import Quiz

register = template.Library()


@register.simple_tag
def body_blocks(page: Page, lesson: Lesson | str, answers: Mapping[str, Sequence[str]] | str) -> list[Prose | Quiz]:
    """A variable that the page does not define arrives as an empty string, and makes this a preview."""
    if isinstance(lesson, Lesson) and isinstance(answers, Mapping):
        return blocks_of(page, lesson, answers)
    return blocks_of(page, None, {})
