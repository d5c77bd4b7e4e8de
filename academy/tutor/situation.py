"""What the tutor may know about a learner's work. Both tutors read only this."""

from dataclasses import dataclass, replace

from academy.content.records import Lesson, Page, Term
from academy.content.text import Text
from academy.grading.verdict import ScenarioResult, Verdict
from academy.tutor.markup import from_html, from_plain, shortened
from academy.tutor.mistakes import Likeness


@dataclass(frozen=True)
class Situation:
    lesson: Lesson
    language: str
    # The lessons that this learner may read.
    readable: tuple[Lesson, ...] = ()
    glossary: tuple[Term, ...] = ()
    source: str = ""
    # What that source did, or None when it could not be run.
    verdict: Verdict | None = None
    # Whether the verdict is a Check's, which includes the hidden variants.
    checked: bool = False
    likeness: Likeness | None = None
    hints_taken: int = 0
    # Whether the learner has passed, so that there is nothing left to give away.
    solved: bool = False

    def __post_init__(self) -> None:
        # Here, so that no way of making a Situation can keep a hidden variant's values.
        if self.verdict:
            object.__setattr__(self, "verdict", _without_hidden(self.verdict))

    @property
    def page(self) -> Page:
        return self.lesson.page(self.language)

    @property
    def untouched(self) -> bool:
        return self.lesson.exercise is not None and self.source.split() == self.lesson.exercise.starter.split()

    @property
    def failures(self) -> tuple[ScenarioResult, ...]:
        """The failed scenarios: required before stretch goals, and those with messages to show before the hidden."""
        failed = [each for each in self.verdict.scenarios if each.status == "failed"] if self.verdict else []
        return tuple(sorted(failed, key=lambda scenario: (not scenario.required, scenario.hidden)))

    def words(self, text: Text) -> str:
        """An author's or the grader's words, as Markdown in the learner's language."""
        return from_plain(shortened(text.to(self.language), 900))

    @property
    def next_hint(self) -> str:
        hints = self.page.hints_html
        return from_html(hints[self.hints_taken]) if self.hints_taken < len(hints) else ""


def _without_hidden(verdict: Verdict) -> Verdict:
    scenarios = tuple(
        replace(each, message=Text(), wire=(), output="", log="", fault=None) if each.hidden else each
        for each in verdict.scenarios
    )
    # A fault's message can quote the values that caused it.
    from_hidden = any(each.hidden and each.fault for each in verdict.scenarios)
    also_visible = any(each.fault == verdict.fault for each in scenarios)
    return replace(verdict, scenarios=scenarios, fault=None if from_hidden and not also_visible else verdict.fault)
