"""Whose job goes next. These are the rules alone: `scheduler.py` has the threads and the lock.

Whoever used least CPU lately goes first. That cannot stop someone who takes a new name for each endless loop, so a job
that runs for long is also judged by itself: long jobs share half of the places, and leave the rest to quick ones.
"""

import keyword
import re
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from academy.sandbox.limits import Usage
from academy.sandbox.senders import Sender

# Most right answers stay far below both.
_LONG_PLAN_SECONDS = 0.4
_LONG_JOB_SECONDS = 2
_HALF_LIFE_SECONDS = 30
_MOST_ACCOUNTS = 20_000
# One running and one waiting.
_JOBS_PER_LEARNER = 2

_TEXT_OR_COMMENT = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'""")
_WORD_OR_SIGN = re.compile(r"(\w+)|(\S)")


@dataclass(eq=False)
class Entry:
    """A job that has asked for a place. One with no sender is the site's own, such as a regrade."""

    source: str
    sender: Sender | None = None
    ticket: str | None = None
    # Whether the sender had yet to finish a quick job. If so, they may be someone else with fresh cookies.
    is_newcomer: bool = False
    is_long: bool = False
    job_seconds: float = 0

    @property
    def learner(self) -> str | None:
        return self.sender.learner if self.sender else None

    @property
    def address(self) -> str | None:
        return self.sender.address if self.sender else None

    @cached_property
    def outline(self) -> int:
        """The same for programs that differ only in their comments, names and values."""
        tokens = _WORD_OR_SIGN.findall(_TEXT_OR_COMMENT.sub("", self.source))
        return hash(tuple(sign or word for word, sign in tokens if sign or keyword.iskeyword(word)))


class _Ledger:
    """Seconds of CPU by account, which fade with time. The account that was charged longest ago is forgotten first."""

    def __init__(self) -> None:
        self._accounts: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def __contains__(self, account: Hashable) -> bool:
        return account in self._accounts

    def balance(self, account: Hashable, now: float) -> float:
        seconds, then = self._accounts.get(account, (0.0, now))
        return float(seconds * 0.5 ** ((now - then) / _HALF_LIFE_SECONDS))

    def charge(self, account: Hashable, seconds: float, now: float) -> None:
        self._accounts[account] = self.balance(account, now) + seconds, now
        self._accounts.move_to_end(account)
        if len(self._accounts) > _MOST_ACCOUNTS:
            self._accounts.popitem(last=False)

    def forgive(self, account: Hashable) -> None:
        self._accounts.pop(account, None)


class FairQueue:
    def __init__(self, size: int, queue_length: int) -> None:
        self._capacity = size + queue_length
        self.resize(size)
        # In order of arrival, which settles ties.
        self.waiting: list[Entry] = []
        self.running: list[Entry] = []
        # The running jobs that are long, in the order in which that was known.
        self._long: list[Entry] = []
        self._learners = _Ledger()
        # Only those who have finished a quick job have an account here.
        self._regulars = _Ledger()
        # What the long jobs of newcomers used: by address, and by address and outline.
        self._newcomers = _Ledger()

    def __len__(self) -> int:
        return len(self.waiting) + len(self.running)

    def resize(self, size: int) -> None:
        """Change how many jobs run at once. Running and waiting together stay within the same bound."""
        self._size, self._long_places = size, max(1, size // 2)

    def admit(self, entry: Entry, now: float) -> None:
        """Add a job to `waiting`, unless its sender has their share. A full queue drops its worst claim."""
        if entry.sender:
            if sum(other.learner == entry.learner for other in (*self.waiting, *self.running)) >= _JOBS_PER_LEARNER:
                return
            entry.is_newcomer = entry.learner not in self._regulars
        self.waiting.append(entry)
        if len(self) > self._capacity:
            self.waiting.remove(self.in_order(now)[-1])

    def start_next(self, now: float) -> Entry | None:
        """Move the job whose turn it is from `waiting` to `running`."""
        if len(self.running) >= self._size:
            return None
        has_long_place = len(self._long) < self._long_places
        entries = [entry for entry in self._free_to_start() if has_long_place or not self._looks_long(entry, now)]
        if not entries:
            return None
        entry = min(entries, key=lambda entry: self._recent_seconds(entry, now))
        self.waiting.remove(entry)
        self.running.append(entry)
        if self._looks_long(entry, now):
            self._long.append(entry)
        return entry

    def note_usage(self, entry: Entry, usage: Usage, now: float) -> None:
        # A job that is run again, after a fault of ours, starts its count again.
        seconds, entry.job_seconds = max(0, usage.job_seconds - entry.job_seconds), usage.job_seconds
        self._learners.charge(entry.learner, seconds, now)
        if not entry.is_long and (usage.plan_seconds > _LONG_PLAN_SECONDS or usage.job_seconds > _LONG_JOB_SECONDS):
            entry.is_long, seconds = True, usage.job_seconds
            if entry not in self._long:
                self._long.append(entry)
        if entry.is_long and entry.is_newcomer:
            self._newcomers.charge(entry.address, seconds, now)
            self._newcomers.charge((entry.address, entry.outline), seconds, now)

    def note_finished(self, entry: Entry, now: float) -> None:
        # One slow plan, such as a first import on a busy machine, must not make the same code wait behind loops.
        if entry.job_seconds <= _LONG_JOB_SECONDS:
            self._regulars.charge(entry.learner, 0, now)
            if entry.is_newcomer:
                self._newcomers.forgive((entry.address, entry.outline))

    def must_give_way(self, entry: Entry, now: float) -> bool:
        """Whether a running job is long, is past the long jobs' share, and is keeping a learner's quick job waiting."""
        return entry in self._long[self._long_places :] and any(
            other.sender and not self._looks_long(other, now) for other in self._free_to_start()
        )

    def put_back(self, entry: Entry) -> None:
        """Have a job that gave way start again later. It will then be within the share, so it gives way only once."""
        self.remove(entry)
        self.waiting.insert(0, entry)
        entry.job_seconds = 0

    def remove(self, entry: Entry) -> None:
        for entries in (self.waiting, self.running, self._long):
            if entry in entries:
                entries.remove(entry)

    def in_order(self, now: float) -> list[Entry]:
        """The waiting jobs, from the best claim to a place to the worst."""
        return sorted(self.waiting, key=lambda entry: (self._looks_long(entry, now), self._recent_seconds(entry, now)))

    def _free_to_start(self) -> list[Entry]:
        busy = {entry.learner for entry in self.running if entry.sender}
        return [entry for entry in self.waiting if entry.learner not in busy]

    def _recent_seconds(self, entry: Entry, now: float) -> float:
        inherited = self._newcomers.balance(entry.address, now) if entry.is_newcomer else 0
        return self._learners.balance(entry.learner, now) + inherited

    def _looks_long(self, entry: Entry, now: float) -> bool:
        if entry.is_long or not entry.is_newcomer or entry.address not in self._newcomers:
            return entry.is_long
        return self._newcomers.balance((entry.address, entry.outline), now) > _LONG_PLAN_SECONDS / 2
