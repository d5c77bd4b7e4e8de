"""Storing and finding the set of learners of whom a fact is true."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from hashlib import sha256

from django.db import connection
from pyroaring import BitMap

from academy.progress.models import LearnerSet
from academy.progress.summaries.facts import Fact, Kind

_SETS_LOCK = 0x6D63_7002
_BATCH = 500


def learner_sets(kinds: Collection[Kind], lesson_ids: Collection[str]) -> Iterator[tuple[Fact, BitMap]]:
    """Staff are among the members."""
    rows = LearnerSet.objects.filter(kind__in=kinds, lesson_id__in=lesson_ids)
    for kind, lesson_id, subject, detail, members in rows.values_list(*Fact._fields, "members"):
        yield Fact(kind, lesson_id, subject, detail), BitMap.deserialize(members)


def change_sets(*, added: Iterable[tuple[int, Fact]], removed: Iterable[tuple[int, Fact]]) -> None:
    """The caller is in a transaction, and already holds the locks of these learners."""
    joining, leaving = _by_fact(added), _by_fact(removed)
    facts = {_key(fact): fact for fact in joining.keys() | leaving.keys()}
    if not facts:
        return
    hold_sets()
    keys = list(facts)
    for start in range(0, len(keys), _BATCH):
        batch = keys[start : start + _BATCH]
        stored = dict(LearnerSet.objects.filter(pk__in=batch).values_list("key", "members"))
        rows, emptied = [], []
        for key in batch:
            fact = facts[key]
            members = BitMap.deserialize(bytes(stored[key])) if key in stored else BitMap()
            if members := (members | joining[fact]) - leaving[fact]:
                members.run_optimize()
                rows.append(LearnerSet(key=key, **fact._asdict(), members=members.serialize()))
            else:
                # The fact may quote what a learner typed, which must not outlive their account.
                emptied.append(key)
        LearnerSet.objects.bulk_create(rows, update_conflicts=True, unique_fields=["key"], update_fields=["members"])
        if emptied:
            LearnerSet.objects.filter(pk__in=emptied).delete()


def hold_sets() -> None:
    """Keep other writers out of every set until the transaction ends. On SQLite the transaction itself does that.

    Row locks would not cover a set that is yet to be made, and could deadlock when several learners are deleted.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_SETS_LOCK])


def _by_fact(facts: Iterable[tuple[int, Fact]]) -> defaultdict[Fact, BitMap]:
    found: defaultdict[Fact, BitMap] = defaultdict(BitMap)
    for user, fact in facts:
        found[fact].add(user)
    return found


def _key(fact: Fact) -> str:
    return sha256(json.dumps(fact).encode()).hexdigest()[:32]
