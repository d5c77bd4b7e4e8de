"""The tool-calling loop: ask the model, make its calls on the learner's server, and give it the results."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from academy.accounts.models import User
from academy.grading.jsonish import as_object, parse
from academy.grading.wire import brief, call_text
from academy.learn.playground.forms import next_request
from academy.learn.playground.questions import answer_line
from academy.learn.playground.replay import Session, Turn
from academy.learn.playground.turns import play_here
from academy.learn.tool_use.prompt import Prompt, arguments_of
from academy.learn.tool_use.sight import Result, result_in
from academy.learn.tool_use.steps import Called, Ended, Said, Step
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.tutor.client import ModelError
from academy.tutor.endpoint import Endpoint
from academy.tutor.limits import use_of_model
from academy.tutor.streaming import stream_reply
from academy.tutor.tool_calls import Toolbox, ToolCall

MOST_REPLIES = 6
MOST_CALLS = 12


class Loop:
    """One request. Nothing is stored but the count of the day's replies."""

    def __init__(self, user: User, endpoint: Endpoint, session: Session, prompt: Prompt) -> None:
        self._user, self._endpoint, self._session, self._prompt = user, endpoint, session, prompt

    def steps(self) -> Generator[Step, None, None]:
        """Yields before each piece of work, and at each short wait. Closing it hangs up on the model."""
        try:
            yield from self._until_answered()
        except ModelError as error:
            yield Ended(str(error.notice.label))
        except SandboxBusyError:
            yield Ended(_("The server is busy. Nothing was lost: try again in a few seconds."))
        except SandboxUnavailableError:
            yield Ended(_("Your code could not be run. The fault is ours: try again in a moment."))

    def _until_answered(self) -> Iterator[Step]:
        calls_made = 0
        for _reply in range(MOST_REPLIES):
            if self._prompt.room < 0:
                yield Ended(_("The tool list and the results have filled all the room that the model has here."))
                return
            toolbox = Toolbox(self._prompt.tools)
            text = yield from self._ask(toolbox)
            if text:
                yield Said(text, is_answer=not toolbox.calls)
            if not toolbox.calls:
                return
            self._prompt.add_reply(text, toolbox.calls)
            for call in toolbox.calls[: MOST_CALLS - calls_made]:
                yield from self._make(call)
            if (calls_made := calls_made + len(toolbox.calls)) > MOST_CALLS:
                break
        limit = _("The model had not answered within %(replies)d replies and %(calls)d calls, so it was stopped.")
        yield Ended(limit % {"replies": MOST_REPLIES, "calls": MOST_CALLS})

    def _ask(self, toolbox: Toolbox) -> Generator[Step, None, str]:
        text = ""
        yield Said(pending=True)
        reply = stream_reply(self._endpoint, self._prompt.messages, toolbox=toolbox)
        with use_of_model(self._user, timezone.now()), closing(reply):
            for text in reply:
                yield Said(text, pending=True)
        return text

    def _make(self, call: ToolCall) -> Iterator[Step]:
        name, arguments = self._prompt.tool_named_by(call), arguments_of(call)
        if arguments is None:
            result = Result("The arguments are not a JSON object, so the tool was not called.", is_error=True)
            yield Called(brief(f"{name}({call.arguments})"), self._prompt.add_result(call, result))
            return
        summary = call_text(name, (), arguments)
        yield Called(summary, pending=True)
        try:
            turn = self._send(next_request(self._session, "tools/call", {"name": name, "arguments": arguments}))
        except ValidationError:
            result = Result("The arguments are too long, so the tool was not called.", is_error=True)
            yield Called(brief(summary), self._prompt.add_result(call, result))
            return
        questions: tuple[str, ...] = ()
        if asking := turn.asking:
            # Only the user may answer, never the model, and the user is only watching.
            questions = tuple(question.message for question in asking.questions)
            unanswered = dict.fromkeys(question.key for question in asking.questions)
            envelope, number = as_object(parse(asking.envelope)), len(self._session.history) + 1
            turn = self._send(answer_line(envelope, "cancel", unanswered, id=number))
        yield Called(summary, self._prompt.add_result(call, result_in(turn)), turn, cancelled=questions)

    def _send(self, line: str) -> Turn:
        turn = play_here(self._session, line)
        if turn.kept:
            self._session = replace(self._session, history=(*self._session.history, line))
        return turn
