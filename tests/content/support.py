from pathlib import Path
from textwrap import dedent

from academy.content.pages import parse_page
from academy.content.records import Prose

HEAD = "---\nid: sample\ntitle: Sample\n---\n"
# The line of a file on which the body given to these helpers begins.
FIRST = 5


def source(body="", *, id="sample", title="Sample"):
    return f"---\nid: {id}\ntitle: {title}\n---\n" + dedent(body).lstrip("\n")


def parse(body, language="en"):
    return parse_page(source(body), Path(f"/lessons/course/01-sample/{language}.md"), language)


def page_of(body, language="en"):
    page, problems = parse(body, language)
    assert page, problems
    return page


def html_of(body, language="en"):
    return "".join(block.html for block in page_of(body, language).body if isinstance(block, Prose))


def refusal(body):
    page, problems = parse(body)
    assert page is None
    return problems[0]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def line_holding(path, text):
    return next(number for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1) if text in line)
