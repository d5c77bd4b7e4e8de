"""What a learner's code does wrong and the likeliest reason, as paragraphs of Markdown."""

import re

from django.utils.translation import gettext as _

from academy.grading.verdict import Exchange, ScenarioResult
from academy.grading.wire import brief
from academy.tutor.intents import plain_words, scenario_number
from academy.tutor.markup import from_plain
from academy.tutor.pitfalls import Pitfall, pitfall_in
from academy.tutor.situation import Situation

_RETURNED_EXCEPTION = re.compile(r"^[^#\n]*?\breturn +(?:\w+\.)*(\w*(?:Error|Exception))\(", re.MULTILINE)
# As in `raise not_found(name)`, where a helper is right to return an exception.
_RAISED_BY_HELPER = re.compile(r"\braise +[a-z_]\w*\(")


def diagnosis(question: str, situation: Situation) -> list[str]:
    verdict = situation.verdict
    if verdict is None:
        return [_("I could not run your code just now. Ask again in a moment, or press Run.")]
    if failure := failure_meant(question, situation):
        named = _named_scenario(question, situation)
        passes = _("**%(title)s** passes.") % {"title": situation.words(named.title)} if named and named.passed else ""
        return [passes, what_failed(failure, situation), _cause(failure, situation)]
    if verdict.fault:
        pitfall = pitfall_in(verdict.fault.message.en)
        return [situation.words(verdict.fault.message), pitfall.explanation.to(situation.language) if pitfall else ""]
    if situation.checked:
        return [_("This code passed its Check. I see nothing to mend.")]
    return [_("Your code passes every visible scenario. Press Check to try it with other values.")]


def failure_meant(question: str, situation: Situation) -> ScenarioResult | None:
    """The failure that the question names, or else the one that says most."""
    if (named := _named_scenario(question, situation)) in situation.failures:
        return named
    telling = situation.likeness.mistake.fails if situation.likeness else ""
    return min(situation.failures, key=lambda failure: failure.id != telling, default=None)


def what_failed(scenario: ScenarioResult, situation: Situation) -> str:
    title = {"title": situation.words(scenario.title)}
    if scenario.hidden:
        lead = _("**%(title)s** passes with the values that you can see, and fails with others.")
        return f"{lead % title} {situation.words(scenario.expects)}"
    if scenario.required or situation.fails:
        lead = _("**%(title)s** fails.")
    else:
        lead = _("Only the stretch goal **%(title)s** is left.")
    messages = dict.fromkeys([scenario.message, *([scenario.fault.message] if scenario.fault else [])])
    return " ".join([lead % title, *map(situation.words, messages)])


def step_by_step(question: str, situation: Situation) -> str:
    """One failure taken apart, for a learner to whom the diagnosis said too little."""
    failure = failure_meant(question, situation)
    fault = failure.fault if failure else situation.verdict and situation.verdict.fault
    steps = []
    if failure and (exchange := _exchange_at_fault(failure)):
        steps.append(_("Your code was asked for %(call)s.") % {"call": _code(exchange.summary)})
        reply = exchange.model_sees or exchange.received
        steps.append(_("It answered %(reply)s.") % {"reply": _code(reply)} if reply else _("It did not answer."))
    if failure:
        steps.append(_("What the task needs:") + f" {situation.words(failure.expects)}")
    lines = situation.source.split("\n")
    if fault and fault.line and fault.line <= len(lines):
        line = {"number": fault.line, "code": _code(lines[fault.line - 1])}
        steps.append(_("Look at line %(number)s first: %(code)s") % line)
    elif failure and failure.hidden:
        steps.append(_("Look in your code for a value that you copied from the example, or a case that it leaves out."))
    elif failure:
        steps.append(_("Follow those values through your code, line by line, and find the line that answers."))
    listed = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return _("One step at a time:") + f"\n\n{listed}" if steps else ""


def _code(text: str) -> str:
    return from_plain("`{}`".format(brief(text.replace("`", "'"), 160)))


def _named_scenario(question: str, situation: Situation) -> ScenarioResult | None:
    """By its place in the results, where stretch goals come last, or by its title."""
    scenarios = sorted(situation.verdict.scenarios if situation.verdict else (), key=lambda each: not each.required)
    if (number := scenario_number(question)) and number <= len(scenarios):
        return scenarios[number - 1]
    asked = set(plain_words(question))
    titles = ((each, set(plain_words(each.title.to(situation.language)))) for each in scenarios)
    return next((each for each, title in titles if title and len(title & asked) >= 0.75 * len(title)), None)


def _exchange_at_fault(scenario: ScenarioResult) -> Exchange | None:
    """The one whose call the message names. A scenario often goes on after it."""
    named = [each for each in scenario.wire if each.summary and f"`{each.summary}`" in scenario.message.en]
    candidates = named or scenario.wire
    return candidates[0] if len(candidates) == 1 else None


def _cause(scenario: ScenarioResult, situation: Situation) -> str:
    if returned := _returned_exception(scenario, situation.source):
        return returned
    likeness = situation.likeness
    if likeness and likeness.mistake.fails == scenario.id:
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


def _returned_exception(scenario: ScenarioResult, source: str) -> str:
    """On the wire this looks like a crash or like a success, so only the source tells it from those."""
    if scenario.fault or scenario.code not in ("got-crash", "got-success", "got-protocol_error", "crashed"):
        return ""
    if not (found := _RETURNED_EXCEPTION.search(source)) or _RAISED_BY_HELPER.search(source):
        return ""
    words = _(
        "Line %(number)s has `return %(name)s(…)`. An exception that is returned is only a value, and the SDK takes it "
        "for your function's result. Write `raise` in place of `return`."
    )
    return words % {"number": source.count("\n", 0, found.start()) + 1, "name": found[1]}


def _pitfall_behind(scenario: ScenarioResult) -> Pitfall | None:
    if raised := pitfall_in(scenario.fault.message.en if scenario.fault else ""):
        return raised
    exchange = _exchange_at_fault(scenario)
    # A reply or a log can name an exception that was caught, so only a particular error counts there.
    shown = pitfall_in(f"{scenario.log[-2000:]}\n{exchange.received or '' if exchange else ''}")
    return shown if shown and not shown.general else None
