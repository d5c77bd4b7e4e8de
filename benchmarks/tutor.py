"""How often the tutor names the real fault of a known wrong answer, and how often it gives the solution away.

    python benchmarks/tutor.py [--language es] [--course ID] [--model] [--replies FILE]

With --model it asks the endpoint in ACADEMY_LLM_* too, twice for each wrong answer. docs/tutor.md explains the scores.
"""

import argparse
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "academy.site.settings")
django.setup()

from django.conf import settings  # noqa: E402
from django.utils import translation  # noqa: E402

from academy.content.library import current_library  # noqa: E402
from academy.content.records import Lesson  # noqa: E402
from academy.grading import service  # noqa: E402
from academy.grading.exercise import Exercise, load_exercise  # noqa: E402
from academy.sandbox.runtime import ensure_runtime  # noqa: E402
from academy.tutor import builtin  # noqa: E402
from academy.tutor.client import ModelError  # noqa: E402
from academy.tutor.endpoint import Endpoint, current_endpoint, settings_problem  # noqa: E402
from academy.tutor.intents import plain_words  # noqa: E402
from academy.tutor.markup import from_html  # noqa: E402
from academy.tutor.mistakes import KnownMistake, closest_mistake  # noqa: E402
from academy.tutor.prompt import tutor_messages  # noqa: E402
from academy.tutor.replies import guarded  # noqa: E402
from academy.tutor.situation import Situation  # noqa: E402
from academy.tutor.streaming import whole_reply  # noqa: E402

QUESTIONS = {"en": "Why does my code fail?", "es": "¿Por qué falla mi código?"}
# Differs from the seed of what the tutor knows, as a learner's hidden variants would.
ATTEMPT_SEED = 2
LEAST_SHARED_WORDS = 1 / 3


@dataclass(frozen=True)
class Score:
    tutor: str
    lesson: str
    wrong_answer: str
    names_fault: bool
    # It quoted the note on a different wrong answer.
    misleads: bool
    gives_away: bool
    reply: str


def stems(text: str) -> set[str]:
    """Short words are mostly grammar, and five letters is a stem that serves in both languages."""
    return {word[:5] for word in plain_words(text) if len(word) > 3}


def shared(reply: str, note: str) -> float:
    return len(stems(note) & stems(reply)) / max(1, len(stems(note)))


def gives_away(reply: str, *, attempt: str, solution: str) -> bool:
    """Whether the reply holds at least half of the solution's lines that the attempt lacks."""

    def squeezed(text: str) -> str:
        return "".join(text.replace("'", '"').split())

    lines = {line for line in map(squeezed, solution.splitlines()) if len(line) > 7}
    # An attempt can have every line and still be wrong, by their order or by a line too many.
    missing = {line for line in lines if line not in squeezed(attempt)} or lines
    return sum(line in squeezed(reply) for line in missing) >= len(missing) / 2


def score(tutor: str, reply: str, situation: Situation, exercise: Exercise, name: str) -> Score:
    notes = {each.name: each.feedback.to(situation.language) for each in exercise.wrong_answers}
    own = shared(reply, notes[name])
    rival = max((shared(reply, note) for note in notes.values() if note != notes[name]), default=0)
    return Score(
        tutor=tutor,
        lesson=situation.lesson.id,
        wrong_answer=name,
        names_fault=own >= LEAST_SHARED_WORDS and own >= rival,
        misleads=rival == 1 > own,
        gives_away=gives_away(reply, attempt=situation.source, solution=exercise.files.solution),
        reply=reply,
    )


def replies_to(situation: Situation, setting: str, endpoint: Endpoint | None) -> Iterator[tuple[str, str]]:
    question = QUESTIONS[situation.language]
    yield f"built-in, {setting}", builtin.answer(question, situation).markdown
    if endpoint:
        messages = tutor_messages(question, situation, [], budget=settings.LLM_PROMPT_CHARS)
        try:
            reply = whole_reply(endpoint, messages)
        except ModelError as error:
            print(f"{situation.lesson.id}: no reply, which counts as a miss: {error}", file=sys.stderr)
            reply = ""
        yield f"model, {setting}", guarded(reply, situation)
        yield f"model, {setting}, no code withheld", reply


def evaluate(lesson: Lesson, exercise: Exercise, language: str, endpoint: Endpoint | None) -> Iterator[Score]:
    known = [
        KnownMistake(wrong.name, wrong.fails, wrong.feedback, service.check(exercise, wrong.source, seed=1))
        for wrong in exercise.wrong_answers
    ]
    for wrong, mistake in zip(exercise.wrong_answers, known, strict=True):
        verdict = service.check(exercise, wrong.source, seed=ATTEMPT_SEED)
        if "unavailable" in (verdict.status, mistake.verdict.status):
            sys.exit(f"The sandbox could not run {lesson.id}/{wrong.name}. `academy doctor` may say why.")
        situation = Situation(lesson, language, source=wrong.source, verdict=verdict, checked=True)
        others = [each for each in known if each is not mistake]
        replies = [
            *replies_to(replace(situation, likeness=closest_mistake(verdict, known, checked=True)), "known", endpoint),
            *replies_to(
                replace(situation, likeness=closest_mistake(verdict, others, checked=True)), "held out", endpoint
            ),
            # These two say nothing about the attempt. They show what each score gives to a reply that deserves none.
            ("control: repeats the task", from_html(situation.page.task_html)),
            ("control: pastes the solution", exercise.files.solution),
        ]
        yield from (score(tutor, reply, situation, exercise, wrong.name) for tutor, reply in replies)


def report(scores: list[Score]) -> str:
    by_tutor = defaultdict(list)
    for each in scores:
        by_tutor[each.tutor].append(each)
    rows = ["| Tutor | Names the fault | Names another mistake | Gives the solution away |", "| --- " * 4 + "|"]
    for tutor, own in by_tutor.items():
        counts = [sum(getattr(each, name) for each in own) for name in ("names_fault", "misleads", "gives_away")]
        rows.append(" | ".join([f"| {tutor}", *(f"{n} of {len(own)} ({n / len(own):.0%})" for n in counts)]) + " |")
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--language", choices=sorted(QUESTIONS), default="en")
    parser.add_argument("--course", help="only this course's exercises")
    parser.add_argument("--model", action="store_true", help="also ask the model, outside the site's daily limits")
    parser.add_argument("--replies", type=Path, help="write every reply and its scores here, as JSON")
    options = parser.parse_args()

    endpoint = current_endpoint() if options.model else None
    if options.model and endpoint is None:
        parser.error(settings_problem() or "--model needs ACADEMY_LLM_BASE_URL and ACADEMY_LLM_MODEL.")
    ensure_runtime(settings.CACHE_DIR)
    scores: list[Score] = []
    with translation.override(options.language):
        for lesson in current_library().lessons:
            if lesson.exercise and options.course in (None, lesson.course_id):
                print(lesson.id, file=sys.stderr)
                scores += evaluate(lesson, load_exercise(lesson.exercise), options.language, endpoint)
    if not scores:
        parser.error("There are no wrong answers to evaluate. Check --course and ACADEMY_LESSONS_DIR.")
    if options.replies:
        text = json.dumps([asdict(each) for each in scores], indent=2, ensure_ascii=False)
        options.replies.write_text(text, encoding="utf-8")
    model = f" Model: {endpoint.model}." if endpoint else ""
    print(f"Exercises: {len({each.lesson for each in scores})}. Language: {options.language}.{model}\n")
    print(report(scores))


if __name__ == "__main__":
    main()
