"""One simulated learner, who works through lessons by the same actions as a real one."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from academy.accounts.models import User
from academy.content.questions import Question
from academy.content.records import Lesson
from academy.progress.answers import NotReadableError, answer_question, mark_read
from academy.progress.checks import check_attempt
from academy.progress.hints import may_see_solution, reveal_solution, take_hint
from academy.progress.lives import NoLivesError
from academy.progress.problems import report_problem
from academy.reports.demo.programs import Programs

_MOST_CHECKS = 7
_COMPLAINTS = {
    "en": "(Simulated) I have read the task three times and still cannot tell what the failing scenario wants.",
    "es": "(Simulado) He leído la tarea tres veces y sigo sin entender qué pide el escenario que falla.",
}


class OutOfTimeError(Exception):
    """The learner's story has reached the present."""


@dataclass
class Pupil:
    user: User
    language: str
    # The chance of getting an ordinary thing right.
    skill: float
    clock: datetime
    now: datetime
    random: Random

    def wait(self, minutes: float) -> datetime:
        later = self.clock + timedelta(minutes=minutes * self.random.uniform(0.6, 1.4))
        if later > self.now:
            raise OutOfTimeError
        self.clock = later
        return later

    def rest(self) -> None:
        """Go straight on, or come back on another day."""
        days = self.random.choices([0, 1, 2, 4], weights=[3, 8, 2, 1])[0]
        if self.clock + timedelta(days=days) > self.now:
            raise OutOfTimeError
        self.clock += timedelta(days=days)

    def study(self, lesson: Lesson, programs: Programs | None, *, is_hard: bool) -> bool:
        """Whether they got through it."""
        for question in lesson.page(self.language).questions:
            if self.random.random() > self.skill:
                self._answer(lesson, question, self._guess(question))
            self._answer(lesson, question, _right_answer(question))
        if programs:
            return self._practise(lesson, programs, is_hard=is_hard)
        try:
            mark_read(self.user, lesson, language=self.language, now=self.wait(1))
        except NotReadableError:
            return False
        return True

    def _practise(self, lesson: Lesson, programs: Programs, *, is_hard: bool) -> bool:
        chance = self.skill * (0.2 if is_hard else 0.8)
        patience = self.random.randint(4, _MOST_CHECKS)
        source = ""
        for _try in range(patience):
            if self.random.random() < chance:
                return self._check(lesson, programs, programs.solution)
            source = self._mistake(programs, after=source)
            self._check(lesson, programs, source)
            if self.random.random() < 0.5:
                take_hint(self.user, lesson, now=self.wait(1))
                chance += 0.04
        if is_hard and self.random.random() < 0.2:
            report_problem(self.user, lesson, _COMPLAINTS[self.language], language=self.language, now=self.wait(2))
        if self.random.random() < 0.4 and may_see_solution(self.user, lesson):
            reveal_solution(self.user, lesson, now=self.wait(2))
            return self._check(lesson, programs, programs.solution)
        return False

    def _mistake(self, programs: Programs, *, after: str) -> str:
        others = [source for source in programs.mistakes if source != after]
        if not others or (not after and self.random.random() < 0.3):
            return programs.starter
        # As in a real class, one mistake is far more common than the rest.
        return self.random.choices(others, [1 / (place + 1) ** 2 for place in range(len(others))])[0]

    def _check(self, lesson: Lesson, programs: Programs, source: str) -> bool:
        judge = programs.verdicts.__getitem__
        while True:
            try:
                outcome = check_attempt(
                    self.user, lesson, source, language=self.language, key="", now=self.wait(4), judge=judge
                )
            except NoLivesError:
                self.wait(45)
            else:
                return outcome.verdict.passed

    def _answer(self, lesson: Lesson, question: Question, answer: list[str]) -> None:
        answer_question(self.user, lesson, question, answer, language=self.language, now=self.wait(1.5))

    def _guess(self, question: Question) -> list[str]:
        ids = [option.id for option in question.options]
        if question.kind == "gaps":
            return ["?" for _slot in question.slots]
        if question.kind == "match":
            return [self.random.choice(ids) for _slot in question.slots]
        if question.kind == "order":
            return self.random.sample(ids, len(ids))
        return [self.random.choice([option.id for option in question.options if not option.correct] or ids)]


def _right_answer(question: Question) -> list[str]:
    if question.kind in ("gaps", "match"):
        return [slot.accepted[0] for slot in question.slots]
    return [option.id for option in question.options if option.correct or question.kind == "order"]
