"""A small history, written out so that every figure can be worked out by hand, and ways to read a report."""

import csv
import io
import itertools
from datetime import UTC, datetime
from html.parser import HTMLParser

from academy.content.library import current_library
from academy.content.text import Text
from academy.grading.verdict import Exchange, Fault, ScenarioResult, Verdict
from academy.progress.answers import answer_question
from academy.progress.checks import check_attempt
from academy.reports.scope import Scope

_serial = itertools.count()


def june(day, hour=12, minute=0):
    return datetime(2026, 6, day, hour, minute, tzinfo=UTC)


NOW = june(20, 18)


def lesson(lesson_id):
    return current_library().lesson(lesson_id)


def scope_of(viewer, course=None, cohort=None):
    library = current_library()
    return Scope(viewer, library, NOW, course and library.course(course), cohort)


def verdict_for(outcome):
    """The outcome is "pass", "syntax", or the scenarios that fail, such as "quotient zero"."""
    if outcome == "syntax":
        return Verdict("failed", fault=Fault("syntax", Text("Line 1 is not Python.")), counts=False)
    wire = (Exchange('{"method": "tools/call"}', '{"result": "on-the-wire"}', "success"),)
    scenarios = tuple(
        ScenarioResult(name, Text(name), Text(), Text(), True, "failed", "off", Text(f"{name} is off"), wire=wire)
        for name in outcome.split()
        if name != "pass"
    )
    return Verdict("failed" if scenarios else "passed", scenarios)


def check(user, lesson_id, now, *outcomes, source=None):
    """One Check for each outcome. Returns the last attempt."""
    for outcome in outcomes:
        code = source or f"# {outcome}\nserial = {next(_serial)}\n"
        judge = {code: verdict_for(outcome)}.get
        attempt = check_attempt(user, lesson(lesson_id), code, language="en", key="", now=now, judge=judge).attempt
    return attempt


def answer_hello(user, now, option):
    """The options are the model (0), the server (1, which is right) and the browser (2)."""
    [question] = lesson("hello").page("en").questions
    answer_question(user, lesson("hello"), question, [question.options[option].id], language="en", now=now)


def edit_divide(lessons_dir):
    with (lessons_dir / "basics" / "02-divide" / "scenarios.toml").open("a") as file:
        file.write("\n# Edited.\n")
    current_library().refresh()


def exported(client, path, name):
    response = client.get(f"{path}{'&' if '?' in path else '?'}export={name}")
    assert response.streaming
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def on_screen(response, name):
    """The text of each cell of the named table, row by row, without its heading."""
    reader = _TableReader()
    reader.feed(response.text.partition(f'data-table="{name}"')[2].partition("<tbody>")[2].partition("</tbody>")[0])
    return [[" ".join(cell.split()) for cell in row] for row in reader.rows]


class _TableReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.rows = []

    def handle_starttag(self, tag, attrs):
        if tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td"):
            self.rows[-1].append("")

    def handle_data(self, data):
        if self.rows and self.rows[-1]:
            self.rows[-1][-1] += f" {data}"
