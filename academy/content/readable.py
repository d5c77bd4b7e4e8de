"""What anyone may read of a lesson, as one piece of HTML: no answer, explanation or hint."""

from collections.abc import Iterator
from html import escape

from academy.content.questions import Question
from academy.content.records import Page


def readable_html(page: Page) -> str:
    return "\n".join(filter(None, _parts(page)))


def _parts(page: Page) -> Iterator[str]:
    yield f"<h1>{escape(page.title, quote=False)}</h1>"
    for block in page.body:
        yield _question(block) if isinstance(block, Question) else block.html
    yield page.task_html
    for entry in page.faq:
        yield f"<h3>{escape(entry.heading, quote=False)}</h3>\n{entry.html}"


def _question(question: Question) -> str:
    options = question.options
    if question.kind in ("order", "match"):
        options = tuple(sorted(options, key=lambda option: option.id))
    lists = ([slot.html for slot in question.slots if slot.html], [option.html for option in options])
    html = "".join("\n<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>" for items in lists if items)
    return f'<section class="question">\n{question.prompt_html}{html}\n</section>'
