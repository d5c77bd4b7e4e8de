"""Simulated learners read, answer and check at a human pace. Afterwards every acknowledged write is looked for.

    .venv/bin/python -m benchmarks.classroom [--database sqlite|postgresql]

Each learner arrives within the first fifth of the run, and starts on one of the first three exercises. They read the
lesson, answer its questions, type, Check the starter, type again and Check the solution, pausing 5 to 25 seconds
before each step. One in ten signs up after their first answer. The server is started here, on loopback.

Nobody should be told "busy", and the median Check should take at most 3 times as long as on the idle server.
"""

import argparse
import random
import sqlite3
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import psycopg
import requests

from academy.content.library import load_library
from academy.content.records import Lesson
from benchmarks.baseline import seconds_of, wait_until_idle
from scripts.lib import services
from scripts.lib.nodes import ROOT, serving, site_environment
from scripts.lib.visitors import Visitor, questions_in

_Step = tuple[str, Callable[[], object]]
_LESSONS_REACHED = 5


@dataclass
class Record:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    faults: Counter[str] = field(default_factory=Counter)
    # The rows that the server has acknowledged, by table.
    writes: Counter[str] = field(default_factory=Counter)
    drafts: dict[str, str] = field(default_factory=dict)


class Learner:
    def __init__(self, number: int, url: str, lessons: list[Lesson]) -> None:
        self.number, self.visitor, self.record = number, Visitor(url), Record()
        self._random = random.Random(number)
        self._lessons = lessons[number % 3 :]
        self._page = ""

    def study(self, *, seconds: float, pace: float) -> Record:
        deadline = time.monotonic() + seconds
        time.sleep(self._random.uniform(0, seconds / 5))
        for kind, step in self._steps():
            started = time.monotonic()
            try:
                step()
            except requests.RequestException as error:
                cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
                self.record.faults[f"{kind}: {cause}"] += 1
            self.record.seconds[kind].append(time.monotonic() - started)
            pause = self._random.uniform(5, 25) / pace
            if time.monotonic() + pause > deadline:
                break
            time.sleep(pause)
        return self.record

    def check_alone(self) -> Record:
        """Check the starter and the solution of each lesson that the class will mostly be on."""
        for lesson in self._lessons[:_LESSONS_REACHED]:
            assert lesson.exercise
            for source, verdict in ((lesson.exercise.starter, "failed"), (lesson.exercise.solution, "passed")):
                self._type(lesson, source)
                time.sleep(0.2)
                self.record.seconds["lone check"].append(seconds_of(partial(self._check, lesson, source, verdict)))
        return self.record

    def lost_drafts(self) -> int:
        return sum(self.visitor.draft(lesson_id) != source for lesson_id, source in self.record.drafts.items())

    def _steps(self) -> Iterator[_Step]:
        will_sign_up = self.number % 10 == 0
        for lesson in self._lessons:
            yield "page", partial(self._read, lesson)
            for path, options in questions_in(self._page).items():
                yield "answer", partial(self._answer, path, self._random.choice(options))
                if will_sign_up:
                    will_sign_up = False
                    yield "sign-up", partial(self.visitor.sign_up, f"learner{self.number}@example.com")
            assert lesson.exercise
            for source, verdict in ((lesson.exercise.starter, "failed"), (lesson.exercise.solution, "passed")):
                own = f"{source}\n# {self.number}\n"
                yield "draft", partial(self._type, lesson, own[: len(own) // 2])
                yield "check", partial(self._check, lesson, own, verdict)

    def _read(self, lesson: Lesson) -> None:
        self._page = self.visitor.get(f"/{('en', 'es')[self.number % 2]}/l/{lesson.id}/").text

    def _answer(self, path: str, option: str) -> None:
        self.visitor.answer(path, option)
        self.record.writes["progress_answer"] += 1

    def _type(self, lesson: Lesson, source: str) -> None:
        self.visitor.save_draft(lesson.id, source)
        self.record.drafts[lesson.id] = source

    def _check(self, lesson: Lesson, source: str, expected: str) -> None:
        verdict = self.visitor.check(lesson.id, source)
        self.record.drafts[lesson.id] = source
        self.record.writes["progress_attempt"] += verdict != "unavailable"
        if verdict != expected:
            self.record.faults["check: busy" if verdict == "unavailable" else "check: wrong verdict"] += 1


def _stored(table: str, database_url: str, data_dir: Path) -> int:
    database = psycopg.connect(database_url) if database_url else sqlite3.connect(data_dir / "academy.sqlite3")
    with closing(database):
        return int(database.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0])


def _report(records: list[Record], lost: int) -> bool:
    print(f"{'':10}{'requests':>9}{'median ms':>11}{'95% ms':>9}{'worst ms':>10}")
    for kind in ("page", "answer", "draft", "check", "lone check", "sign-up"):
        if ms := sorted(1000 * seconds for record in records for seconds in record.seconds[kind]):
            print(f"{kind:10}{len(ms):9}{statistics.median(ms):11.0f}{ms[len(ms) * 95 // 100]:9.0f}{ms[-1]:10.0f}")
    busy, lone = (
        statistics.median(seconds for record in records for seconds in record.seconds[kind])
        for kind in ("check", "lone check")
    )
    print(f"The median Check takes {busy / lone:.1f} times a lone one. The target is 3.")
    faults = sum((record.faults for record in records), Counter[str]())
    print(f"Lost or doubled writes: {lost}. Faults (an HTTP error would be named here): {dict(faults) or 'none'}.\n")
    return not lost and not faults


def run(database: str, *, learners: int, seconds: float, pace: float) -> bool:
    print(f"{learners} learners for {seconds:.0f} s on {database}", flush=True)
    lessons = [lesson for lesson in load_library(ROOT / "lessons").lessons if lesson.exercise]
    with ExitStack() as stack:
        scratch, urls = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        if database == "postgresql":
            urls["DATABASE_URL"] = stack.enter_context(services.postgresql(durable=True))
            urls["REDIS_URL"] = stack.enter_context(services.redis())
        node = stack.enter_context(serving(site_environment(scratch, **urls), scratch / "log"))
        wait_until_idle(node)
        records = [Learner(3 * (learners + number), node.url, lessons).check_alone() for number in range(2)]
        classroom = [Learner(number, node.url, lessons) for number in range(learners)]
        with ThreadPoolExecutor(learners) as threads:
            records += threads.map(lambda learner: learner.study(seconds=seconds, pace=pace), classroom)

        writes = sum((record.writes for record in records), Counter[str]())
        lost = sum(
            abs(count - _stored(table, urls.get("DATABASE_URL", ""), scratch)) for table, count in writes.items()
        )
        lost += sum(learner.lost_drafts() for learner in classroom)
        print(*(line for line in node.log.read_text().splitlines() if '"level": "error"' in line), sep="\n")
        return _report(records, lost)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], help="default: one after the other")
    parser.add_argument("--learners", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--pace", type=float, default=1, help="2 halves the pauses")
    options = parser.parse_args()
    databases = [options.database] if options.database else ["sqlite", "postgresql"]
    sound = [run(each, learners=options.learners, seconds=options.seconds, pace=options.pace) for each in databases]
    return 0 if all(sound) else 1


if __name__ == "__main__":
    raise SystemExit(main())
