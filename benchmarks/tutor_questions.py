"""Whether the built-in tutor gives the right kind of reply to a learner whose code fails, however they ask.

python benchmarks/tutor_questions.py [--set held_out] [--lessons ID ...] [--misses]
"""

import argparse
import os
import re
import sys
import tomllib
from collections import Counter
from pathlib import Path

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "academy.site.settings")
django.setup()

from django.conf import settings  # noqa: E402
from django.utils import translation  # noqa: E402

from academy.content.library import current_library  # noqa: E402
from academy.grading import service  # noqa: E402
from academy.grading.lookup import exercise_of  # noqa: E402
from academy.sandbox.runtime import ensure_runtime  # noqa: E402
from academy.tutor import builtin  # noqa: E402
from academy.tutor.diagnosis import step_by_step  # noqa: E402
from academy.tutor.situation import Situation  # noqa: E402

LESSONS = ("tool-errors", "add-a-tool", "path-traversal")


def failing(lesson_id: str, language: str) -> Situation:
    """A learner who has just checked the exercise's first known wrong answer."""
    library = current_library()
    lesson = library.lesson(lesson_id)
    exercise = exercise_of(lesson) if lesson else None
    if lesson is None or exercise is None or not exercise.wrong_answers:
        sys.exit(f"{lesson_id} is not an exercise with a wrong answer.")
    source = exercise.wrong_answers[0].source
    verdict = service.check(exercise, source, seed=1)
    if not verdict.failures:
        sys.exit(f"The sandbox could not run {lesson_id}. `academy doctor` may say why.")
    return Situation(lesson, language, library.lessons, library.glossary(language), source, verdict, checked=True)


def is_right(kind: str, reply: builtin.Reply, situation: Situation, words: str) -> bool:
    if kind == "hint" or reply.gives_hint:
        return kind == "hint" and reply.gives_hint
    if kind == "aside":
        return True
    if kind == "simpler":
        with translation.override(situation.language):
            return step_by_step("", situation) in reply.markdown
    if kind == "topic":
        return any(words.lower() in line.lower() for line in reply.markdown.splitlines() if line.startswith(">"))
    opening = reply.markdown.partition("\n>")[0]
    is_diagnosis = any(f"**{situation.words(each.title)}**" in opening for each in situation.failures)
    return is_diagnosis and set(re.findall(r"/l/([\w.-]+)/", reply.markdown)) <= {situation.lesson.id}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--set", choices=("fresh", "held_out", "tuning"), default="fresh")
    parser.add_argument("--lessons", nargs="+", default=LESSONS)
    parser.add_argument("--misses", action="store_true", help="print each reply of the wrong kind")
    options = parser.parse_args()

    ensure_runtime(settings.CACHE_DIR)
    questions = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[options.set]
    asked: Counter[tuple[str, str]] = Counter()
    right: Counter[tuple[str, str]] = Counter()
    for language, kinds in questions.items():
        for situation in (failing(lesson_id, language) for lesson_id in options.lessons):
            for kind, entries in kinds.items():
                for question, words in (entry if kind == "topic" else (entry, "") for entry in entries):
                    reply = builtin.answer(question, situation)
                    asked[language, kind] += 1
                    if is_right(kind, reply, situation, words):
                        right[language, kind] += 1
                    elif options.misses:
                        print(f"{situation.lesson.id}: {question}\n    {reply.markdown[:200]!r}")
    for (language, kind), count in asked.items():
        print(f"{language} {kind}: {right[language, kind]} of {count}")


if __name__ == "__main__":
    main()
