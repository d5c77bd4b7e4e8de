"""One run of a sample as the learner has left it: the job for a sandbox, and what came of each block."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from academy.content.markdown.code import code_html
from academy.content.protocol import printed_replies
from academy.content.records import Sample
from academy.grading.faults import fault_in, stopping_fault
from academy.grading.samples import sample_steps
from academy.grading.verdict import Fault
from academy.grading.wire import replies_by_step
from academy.learn.samples.edits import Sending
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.transcripts import Transcript

_MOST_CHARACTERS_SHOWN = 16_000


@dataclass(frozen=True)
class Reply:
    """What came back for a block of requests, or what a script printed."""

    # Empty when nothing did.
    html: str
    warning: str = ""


@dataclass(frozen=True)
class Outcome:
    replies: tuple[Reply, ...] = ()
    fault: Fault | None = None
    # A server's own prints and log, which no reply holds.
    output: str = ""
    log: str = ""


@dataclass(frozen=True)
class Trial:
    sample: Sample
    source: str
    # One for each of the sample's blocks.
    sendings: tuple[Sending, ...]
    support: Mapping[str, str] = field(default_factory=dict)
    # Words a block's replies, given whether to keep every `_meta`.
    print_replies: Callable[[Sequence[str], bool], str] = printed_replies

    def job(self) -> Job:
        plans = tuple(
            Plan(f"sample-{number}", sample_steps([line for index in run for line in self.sendings[index].lines]))
            for number, run in enumerate(self._runs())
        )
        return Job(self.source, plans, self.sample.role, self.support)

    def outcome(self, transcripts: Sequence[Transcript]) -> Outcome:
        # A lesson's own sample may raise on purpose, and its text explains that.
        find_fault = stopping_fault if self.source.strip() == self.sample.code.strip() else fault_in
        fault = next(filter(None, (find_fault(transcript, self.source) for transcript in transcripts)), None)
        output, log = _text_of(transcripts, "output"), _text_of(transcripts, "log")
        if self.sample.role == "script":
            return Outcome((Reply(_html(output.strip("\n"), "")),), fault, log=log)
        runs = zip(self._runs(), transcripts, strict=True)
        replies = tuple(reply for run, transcript in runs for reply in self._replies(run, transcript))
        return Outcome(replies, fault, output, log)

    def _runs(self) -> list[range]:
        """The indexes of the blocks that go to each start of the server."""
        restarts = [index for index, block in enumerate(self.sample.blocks) if index and block.fresh]
        return [range(first, end) for first, end in pairwise([0, *restarts, len(self.sample.blocks)])]

    def _replies(self, run: range, transcript: Transcript) -> list[Reply]:
        received = replies_by_step(transcript.events)
        bounds = pairwise(accumulate((len(self.sendings[index].lines) for index in run), initial=0))
        replies = []
        for index, (first, end) in zip(run, bounds, strict=True):
            lines = [text for step, text in received if step in range(first, end)]
            replies.append(Reply(_html(self._printed(lines, index), "json"), self.sendings[index].warning))
        return replies

    def _printed(self, lines: Sequence[str], index: int) -> str:
        if sum(map(len, lines)) <= _MOST_CHARACTERS_SHOWN:
            try:
                return self.print_replies(lines, self.sample.blocks[index].full)
            except RecursionError:
                pass
        return "\n".join(lines)


def _html(text: str, language: str) -> str:
    return code_html(_shortened(text), language) if text else ""


def _text_of(transcripts: Sequence[Transcript], kind: str) -> str:
    return _shortened("".join(event.text for each in transcripts for event in each.events if event.kind == kind))


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS_SHOWN else f"{text[:_MOST_CHARACTERS_SHOWN]}…"
