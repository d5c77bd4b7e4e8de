"""The tutor that needs no model. It answers from the run, the exercise's notes and the lessons, or says it cannot.

While the code fails, the reply is its diagnosis, unless the question plainly asks about something else.
"""

from dataclasses import dataclass

from django.utils import translation
from django.utils.translation import gettext as _

from academy.tutor.diagnosis import diagnosis, failure_meant, step_by_step, what_failed
from academy.tutor.intents import Intent, intent_of
from academy.tutor.passages import Found, Subject, best_passages, is_complaint, mentioned_terms, named_terms, subject_of
from academy.tutor.pitfalls import pitfall_in
from academy.tutor.situation import Situation

_MOST_LINKS = 3


@dataclass(frozen=True)
class Reply:
    markdown: str
    # Whether it quotes the next hint, which then counts as taken.
    gives_hint: bool = False


def needs_a_run(question: str, situation: Situation | None = None) -> bool:
    """Whether the answer depends on what the learner's code does. Other questions never wait for the sandbox."""
    intent = intent_of(question)
    if intent is Intent.QUESTION:
        return not (situation and situation.untouched and _is_about_a_topic(question, situation))
    return intent in (Intent.SIMPLER, Intent.HELP)


def answer(question: str, situation: Situation) -> Reply:
    with translation.override(situation.language):
        intent = intent_of(question)
        if intent is Intent.THANKS:
            return Reply(_("You're welcome. Ask again whenever you like."))
        if intent is Intent.GREETING:
            return _reply(_("Hello!"), _what_to_ask(situation))
        if intent is Intent.SIMPLER:
            return _one_step_further(question, situation)
        if situation.lesson.exercise is None:
            return _reply(*(_about_topic(question, situation) or _no_answer(situation)))
        if intent is Intent.SOLUTION:
            return _hint(situation, _("I don't hand over solutions, because writing it is how it sticks."))
        if intent is Intent.HINT:
            return _hint(situation)
        # The note on a known mistake says more than a general hint would.
        if intent is Intent.HELP and situation.fails and not situation.likeness:
            return _hint(situation, *_about_code(question, situation))
        if _is_about_a_topic(question, situation):
            return _reply(*(_about_topic(question, situation) or _no_answer(situation)), _reminder(situation))
        return _reply(*_about_code(question, situation))


def _reply(*paragraphs: str, gives_hint: bool = False) -> Reply:
    return Reply("\n\n".join(dict.fromkeys(filter(None, paragraphs))), gives_hint)


def _is_about_a_topic(question: str, situation: Situation) -> bool:
    subject = subject_of(question)
    if pitfall_in(question):
        return situation.untouched
    if subject is Subject.OWN_WORK:
        return False
    if named_terms(question, situation):
        return True
    passages = best_passages(question, situation)
    if situation.untouched:
        return bool(passages)
    # Failing code is the likelier subject, so a passage must be plainly about the question to come before it.
    if situation.fails:
        return not is_complaint(question) and any(found.is_about_it for found in passages)
    return subject is Subject.OTHER or bool(passages)


def _about_code(question: str, situation: Situation) -> list[str]:
    # An error that the learner pasted is what they asked about, so it comes before what their code does now.
    pasted = pitfall_in(question)
    found = diagnosis(question, situation)
    own = [each for each in best_passages(question, situation) if each.is_in_this_lesson]
    return [
        pasted.explanation.to(situation.language) if pasted else "",
        _("I have no answer to that.") if situation.untouched and subject_of(question) is Subject.OTHER else "",
        _("Your code is still the starter.") if situation.untouched else "",
        *found,
        # Whoever asks again was not helped by it.
        step_by_step(question, situation) if all(map(situation.has_said, found)) else "",
        *([_("From this lesson:"), own[0].quote, _read_more(own)] if own else []),
    ]


def _reminder(situation: Situation) -> str:
    """After a passage, in case the question was about the code after all."""
    if situation.untouched or not situation.verdict or not situation.fails:
        return ""
    failure = failure_meant("", situation)
    trouble = what_failed(failure, situation) if failure else diagnosis("", situation)[0]
    return _("About your code:") + f" {trouble}"


def _one_step_further(question: str, situation: Situation) -> Reply:
    """On a topic: its terms, and then more passages. On the code: the failure taken apart, and then the next hint."""
    asked = (turn.question for turn in situation.earlier if intent_of(turn.question) is Intent.QUESTION)
    last = question if subject_of(question) is Subject.OTHER and named_terms(question, situation) else next(asked, "")
    if situation.lesson.exercise is None or (last and _is_about_a_topic(last, situation)):
        readings = [*mentioned_terms(last, situation), *best_passages(last, situation)]
        if fresh := [found for found in readings if not situation.has_said(found.quote)]:
            return _reply(_("This may help:"), fresh[0].quote, _read_more(fresh))
        if not situation.fails or situation.untouched:
            return _reply(_("That is all that I found on it."), _what_to_ask(situation))
    steps = step_by_step(last, situation)
    if steps and not situation.has_said(steps):
        return _reply(steps, "" if situation.earlier else diagnosis(last, situation)[-1])
    return _hint(situation) if situation.fails else _reply(*diagnosis(last, situation))


def _hint(situation: Situation, *before: str) -> Reply:
    total = len(situation.page.hints_html)
    if situation.next_hint:
        label = _("Hint %(number)s of %(total)s") % {"number": situation.hints_taken + 1, "total": total}
        return _reply(*before, f"**{label}**", situation.next_hint, gives_hint=True)
    none_left = _("You have seen all the hints.") if total else _("This exercise has no hints.")
    return _reply(*before, none_left, "" if situation.verdict else _("Ask me why your code fails, and I will run it."))


def _about_topic(question: str, situation: Situation) -> list[str]:
    terms, passages = named_terms(question, situation), best_passages(question, situation)
    read_more = _read_more(terms + passages)
    if pitfall := pitfall_in(question):
        return [pitfall.explanation.to(situation.language), read_more]
    if terms:
        return [*(term.quote for term in terms), read_more]
    return [_("This is the closest that I found in the lessons:"), passages[0].quote, read_more] if passages else []


def _read_more(found: list[Found]) -> str:
    return "\n".join([_("Read more:"), *(f"- {each.link}" for each in found[:_MOST_LINKS])]) if found else ""


def _no_answer(situation: Situation) -> list[str]:
    return [_("I have no answer to that."), _what_to_ask(situation)]


def _what_to_ask(situation: Situation) -> str:
    if situation.lesson.exercise:
        return _("You can ask me why your code fails, ask for a hint, paste an error, or name a term from the lessons.")
    return _("You can paste an error, or name a term from the lessons.")
