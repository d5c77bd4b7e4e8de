"""The steps that a case has listed, each with the object that its outcome is read into."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from academy.content.languages import worded
from academy.grading.jsonish import dump
from academy.grading.kept import KeptValues
from academy.grading.observations import Observations
from academy.grading.readings import Reply, State
from academy.grading.verdict import Exchange
from academy.grading.wire import Pair, shown
from academy.sandbox.guest.roles import ROLES, Role
from academy.sandbox.jobs import Fetch, Invoke, Observe, Seed, Send, Step
from academy.sandbox.transcripts import Event

# What authors call each kind of step.
_NAMES = {"send": "`call`/`request`/`send`", "fetch": "`http`"}


class Steps:
    def __init__(self, role: Role | None) -> None:
        self.listed: list[Step] = []
        # By the index of their step.
        self.replies: dict[int, Reply] = {}
        self.states: dict[int, State] = {}
        self.kept = KeptValues()
        self._role = role
        self._hosts: dict[int, str] = {}

    def add(self, step: Step) -> None:
        if self._role and step.kind not in ROLES[self._role].steps:
            fitting = ", ".join(name for name, role in ROLES.items() if step.kind in role.steps)
            name = _NAMES.get(step.kind, f"`{step.kind}`")
            raise ValueError(
                worded(
                    "The {role} role has no {step} step. Use another step, or one of these roles: {names}.",
                    role=self._role,
                    step=name,
                    names=fitting,
                )
            )
        self.listed.append(step)

    def add_with_reply(self, step: Step, reply: Reply) -> Reply:
        reply.step, reply.kept = len(self.listed), self.kept
        self.add(step)
        self.replies[reply.step] = reply
        return reply

    def add_with_state(self, step: Step, name: str, host: str = "") -> State:
        latest = next(reversed(self.replies.values()), None)
        state = self.states[len(self.listed)] = State(name, after=latest.call if latest else "import")
        state.kept, self._hosts[len(self.listed)] = self.kept, host
        self.add(step)
        return state

    def observations(self, events: Sequence[Event]) -> Observations:
        return Observations(events, is_served=any(isinstance(step, Send | Fetch) for step in self.listed))

    def read(self, events: Sequence[Event], pairs: list[Pair]) -> list[Exchange]:
        """Fill in the replies and states. Returns what the wire inspector shows."""
        self.kept.read(events)
        for index, reply in self.replies.items():
            reply.call = self.kept.shown(reply.call)
            reply.needs = dump(asdict(self.listed[index])) if self.kept.wanted else ""
        for index, state in self.states.items():
            state.after = self.kept.shown(state.after)
            state.calls = self._calls_behind(index)
        self._read_messages([pair for pair in pairs if not pair.is_outgoing])
        self._read_values(events)
        invoked = [reply for index, reply in self.replies.items() if isinstance(self.listed[index], Invoke)]
        return [*shown(pairs), *(reply.exchange() for reply in invoked if not reply.is_skipped)]

    def _calls_behind(self, index: int) -> list[str]:
        """The calls since the state of that step was last read or seeded."""
        name, calls = self.states[index].name, []
        for earlier, step in reversed(list(enumerate(self.listed[:index]))):
            was_read = earlier in self.states and self.states[earlier].name == name
            if was_read or (isinstance(step, Seed) and name in step.values):
                break
            if earlier in self.replies:
                calls.append(self.replies[earlier].call)
        return list(dict.fromkeys(reversed(calls)))

    def _read_messages(self, pairs: list[Pair]) -> None:
        sent = {index for index, step in enumerate(self.listed) if isinstance(step, Send | Fetch)}
        by_step = {pair.sent.step: pair for pair in pairs if pair.sent and pair.sent.step in sent}
        # After a handshake, a server asks with a request of its own, and replies once that is answered.
        questions = [pair.reply for pair in pairs if pair.is_question]
        for index in sorted(sent):
            step, reply = self.listed[index], self.replies[index]
            answer = step.answer if isinstance(step, Send) else None
            if answer and index not in by_step:
                reply.unasked = self.replies[answer.step].call
            elif answer and isinstance(step, Send) and not step.text and questions and answer.step in by_step:
                self.replies[answer.step].read_question(questions.pop(0))
                by_step[index] = by_step[answer.step]
            if index in by_step:
                reply.read_pair(by_step[index])
        for reply in self.replies.values():
            if questions and reply.step in by_step and reply.outcome == "no_reply":
                reply.read_question(questions.pop(0))

    def _read_values(self, events: Sequence[Event]) -> None:
        began = 0.0
        for position, event in enumerate(events):
            if event.step is None:
                continue
            step = self.listed[event.step] if event.step < len(self.listed) else None
            if event.kind == "probe" and event.step in self.states:
                self.states[event.step].event, began = event, event.at
            elif event.kind == "observed" and isinstance(step, Observe) and not self.states[event.step].event:
                value = getattr(self.observations(events[:position]), step.subject)
                if host := self._hosts[event.step]:
                    value = [request for request in value if request["host"] == host]
                self.states[event.step].event = replace(event, text=dump(value))
            elif event.kind in ("returned", "raised") and isinstance(step, Invoke):
                self.replies[event.step].read_result(event, began)
                began = event.at
