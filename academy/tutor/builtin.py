"""The tutor that needs no model. It answers from the run, the exercise's notes and the lessons, or says it cannot."""

from dataclasses import dataclass

from django.utils import translation
from django.utils.translation import gettext as _

from academy.grading.verdict import ScenarioResult
from academy.tutor.intents import Intent, intent_of
from academy.tutor.passages import best_passages, named_terms
from academy.tutor.pitfalls import Pitfall, pitfall_in
from academy.tutor.situation import Situation

_MOST_LINKS = 3


@dataclass(frozen=True)
class Reply:
    markdown: str
    # Whether it quotes the next hint, which then counts as taken.
    gives_hint: bool = False


def needs_a_run(question: str) -> bool:
    """Whether the answer depends on what the learner's code does. Other questions never wait for the sandbox."""
    return intent_of(question) in (Intent.DIAGNOSIS, Intent.HELP)


def answer(question: str, situation: Situation) -> Reply:
    with translation.override(situation.language):
        intent = intent_of(question)
        if intent is Intent.THANKS:
            return Reply(_("You're welcome. Ask again whenever you like."))
        if intent is Intent.GREETING:
            return _reply(_("Hello!"), _what_to_ask(situation))
        if situation.lesson.exercise is None or intent is Intent.TOPIC:
            return _about_topic(question, situation)
        if intent is Intent.SOLUTION:
            return _hint(situation, _("I don't hand over solutions, because writing it is how it sticks."))
        if intent is Intent.HINT:
            return _hint(situation)
        if situation.untouched and not pitfall_in(question):
            return _hint(situation, _("Your code is still the starter."), *_first_goal(situation))
        # An error that the learner pasted is what they asked about, so it comes before what their code does now.
        pasted = pitfall_in(question)
        diagnosis = dict.fromkeys([pasted.explanation.to(situation.language) if pasted else "", *_diagnosis(situation)])
        # The note on a known mistake says more than a general hint would.
        if intent is Intent.HELP and situation.failures and not situation.likeness:
            return _hint(situation, *diagnosis)
        return _reply(*diagnosis)


def _reply(*paragraphs: str, gives_hint: bool = False) -> Reply:
    return Reply("\n\n".join(filter(None, paragraphs)), gives_hint)


def _hint(situation: Situation, *before: str) -> Reply:
    total = len(situation.page.hints_html)
    if situation.next_hint:
        label = _("Hint %(number)s of %(total)s") % {"number": situation.hints_taken + 1, "total": total}
        return _reply(*before, f"**{label}**", situation.next_hint, gives_hint=True)
    none_left = _("You have seen all the hints.") if total else _("This exercise has no hints.")
    return _reply(*before, none_left, "" if situation.verdict else _("Ask me why your code fails, and I will run it."))


def _first_goal(situation: Situation) -> list[str]:
    return [
        _("Start with **%(title)s**.") % {"title": situation.words(scenario.title)}
        + f" {situation.words(scenario.expects)}"
        for scenario in situation.failures[:1]
    ]


def _diagnosis(situation: Situation) -> list[str]:
    """What went wrong, and then the likeliest reason."""
    verdict = situation.verdict
    if verdict is None:
        return [_("I could not run your code just now. Ask again in a moment, or press Run.")]
    if situation.failures:
        telling = situation.likeness.mistake.fails if situation.likeness else ""
        failure = next((each for each in situation.failures if each.id == telling), situation.failures[0])
        return [_failure(failure, situation), _cause(failure, situation)]
    if verdict.fault:
        pitfall = pitfall_in(verdict.fault.message.en)
        return [situation.words(verdict.fault.message), pitfall.explanation.to(situation.language) if pitfall else ""]
    if situation.checked:
        return [_("This code passed its Check. I see nothing to mend.")]
    return [_("Your code passes every visible scenario. Press Check to try it with other values.")]


def _failure(scenario: ScenarioResult, situation: Situation) -> str:
    title = {"title": situation.words(scenario.title)}
    if scenario.hidden:
        lead = _("**%(title)s** passes with the values that you can see, and fails with others.")
        return f"{lead % title} {situation.words(scenario.expects)}"
    lead = _("**%(title)s** fails.") if scenario.required else _("Only the stretch goal **%(title)s** is left.")
    messages = dict.fromkeys([scenario.message, *([scenario.fault.message] if scenario.fault else [])])
    return " ".join([lead % title, *map(situation.words, messages)])


def _cause(scenario: ScenarioResult, situation: Situation) -> str:
    if likeness := situation.likeness:
        lead = (
            _("Your code behaves like a mistake that I know:")
            if likeness.exact
            else _("Your code behaves partly like a mistake that I know, so this may not be it:")
        )
        return f"{lead} {situation.words(likeness.mistake.feedback)}"
    if scenario.hidden:
        return _("Does your code follow the rule, or only the example?")
    if scenario.fault and scenario.fault.code == "old-import":
        # The grader's message has already said all that there is to say.
        return ""
    if pitfall := _pitfall_behind(scenario):
        return pitfall.explanation.to(situation.language)
    return "" if scenario.fault else _("Why this scenario matters:") + f" {situation.words(scenario.why)}"


def _pitfall_behind(scenario: ScenarioResult) -> Pitfall | None:
    if raised := pitfall_in(scenario.fault.message.en if scenario.fault else ""):
        return raised
    # A reply or a log can name an exception that was caught, so only a particular error counts there.
    texts = [*(exchange.received or "" for exchange in scenario.wire[-1:]), scenario.log[-2000:]]
    return next((shown for shown in map(pitfall_in, texts) if shown and not shown.general), None)


def _about_topic(question: str, situation: Situation) -> Reply:
    terms, passages = named_terms(question, situation), best_passages(question, situation)
    links = [f"- {found.link}" for found in (terms + passages)[:_MOST_LINKS]]
    read_more = "\n".join([_("Read more:"), *links]) if links else ""
    if pitfall := pitfall_in(question):
        return _reply(pitfall.explanation.to(situation.language), read_more)
    if terms:
        return _reply(*(term.quote for term in terms), read_more)
    if passages:
        return _reply(_("This is the closest that I found in the lessons:"), passages[0].quote, read_more)
    return _reply(_("I have no answer to that."), _what_to_ask(situation))


def _what_to_ask(situation: Situation) -> str:
    if situation.lesson.exercise:
        return _("You can ask me why your code fails, ask for a hint, paste an error, or name a term from the lessons.")
    return _("You can paste an error, or name a term from the lessons.")
