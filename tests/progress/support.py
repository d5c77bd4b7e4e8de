"""Small lessons, a grader that reads its verdict from the code, and short ways to act as a learner."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Barrier

from django.db import connection

from academy.content.library import current_library
from academy.content.questions import Option, Question
from academy.content.records import ExerciseFiles, Lesson, Page
from academy.content.text import Text
from academy.grading.verdict import Fault, ScenarioResult, Verdict
from academy.progress.answers import answer_question
from academy.progress.checks import check_attempt
from academy.progress.standing import standing_of

NOON = datetime(2026, 6, 1, 12, tzinfo=UTC)
_serial = itertools.count()


def at(**offset):
    return NOON + timedelta(**offset)


def make_lesson(id, *, exercise=False, lab=False, questions=(), hints=0):
    options = (Option("right", "Right", correct=True), Option("wrong", "Wrong"))
    body = tuple(Question(name, "one", 1, f"{name}?", options) for name in questions)
    page = Page(Path("en.md"), "en", id, "", 5, body, (), (), "", ("A hint",) * hints, ())
    files = ExerciseFiles(Path(id), "starter", "pass", "", "", {}, {}, {}, f"{id}-1") if exercise or lab else None
    return Lesson(id, "course", id, Path(id), 1, lab, Text(id), {"en": page}, files)


def changed(lesson):
    return replace(lesson, exercise=replace(lesson.exercise, digest=lesson.exercise.digest + "+"))


EXERCISE = make_lesson("exercise", exercise=True, questions=["q1"], hints=2)
LAB = make_lesson("lab", lab=True)
QUIZ = make_lesson("quiz", questions=["q1", "q2"])
READING = make_lesson("reading")


def verdict_for(source):
    """The code's first word is its fate: pass, stretch, syntax, outage, or anything else for a plain failure."""
    word = source.partition(" ")[0]
    if word in ("syntax", "outage"):
        status = "failed" if word == "syntax" else "unavailable"
        return Verdict(status, fault=Fault(word, Text(f"The {word}.")), counts=False)
    status = "passed" if word in ("pass", "stretch") else "failed"
    words = Text("Words")
    main = ScenarioResult("main", words, words, words, True, status, "" if status == "passed" else "off", output=source)
    extra = ScenarioResult("extra", words, words, words, False, "passed" if word == "stretch" else "failed")
    return Verdict(status, (main, extra))


def submit(user, lesson, source, now=NOON, key="", **options):
    return check_attempt(user, lesson, source, language="en", key=key, now=now, **options)


def fail(user, lesson, times=1, now=NOON):
    return [submit(user, lesson, f"fail {next(_serial)}", now) for _ in range(times)][-1]


def answer(user, lesson, question_id, option, now=NOON):
    question = next(question for question in lesson.page("en").questions if question.id == question_id)
    return answer_question(user, lesson, question, [option], language="en", now=now)


def xp(user):
    return standing_of(user, NOON).xp


def at_once(*actions):
    """Run each action in a thread with a database connection of its own, and return their results."""
    start = Barrier(len(actions))

    def run(action):
        try:
            start.wait(60)
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(run, actions))


def pick(question, *, right):
    return [next(option.id for option in question.options if option.correct is right)]


def lock_course(lessons_dir, course_id, *, public_text=False, audience="members"):
    for path in (lessons_dir / course_id).glob("*.md"):
        settings = f"---\naudience: {audience}\npublic_text: {public_text}\n"
        path.write_text(path.read_text().replace("---\n", settings, 1))
    current_library().refresh()
