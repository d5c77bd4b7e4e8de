"""Sets that say who did something on which day.

With a set for each day, a year of one course would be thousands of rows. So one set covers a span of 16 days, and each
member is an entry: 4 bits for the day within the span, and then 28 for the user's id.
"""

from collections.abc import Collection, Iterator
from datetime import date

from pyroaring import BitMap

from academy.progress.models import LearnerSet
from academy.progress.summaries.facts import Kind

_SPAN = 16
_IDS = 2**28
_END = _SPAN * _IDS
_DAY_STARTS = range(0, _END, _IDS)


def span_of(day: date) -> date:
    """A span goes by its first day."""
    return date.fromordinal(day.toordinal() // _SPAN * _SPAN)


def entry(user_id: int, day: date) -> int:
    if user_id >= _IDS:
        raise OverflowError(f"The reports count users with ids below {_IDS}, and this one has {user_id}.")
    return day.toordinal() % _SPAN * _IDS + user_id


def daily_sets(kind: Kind, lesson_ids: Collection[str], since: date, until: date) -> Iterator[tuple[date, str, BitMap]]:
    """The span and the detail of each set that reaches into a period, and its entries within that period."""
    first, last = span_of(since), span_of(until)
    rows = LearnerSet.objects.filter(kind=kind, lesson_id__in=lesson_ids, subject__range=(str(first), str(last)))
    for subject, detail, members in rows.values_list("subject", "detail", "members"):
        span, entries = date.fromisoformat(subject), BitMap.deserialize(bytes(members))
        if span == first:
            entries.remove_range(0, entry(0, since))
        if span == last:
            entries.remove_range(entry(0, until) + _IDS, _END)
        yield span, detail, entries


def count_by_day(span: date, entries: BitMap) -> Iterator[tuple[int, int]]:
    """Each day of the span, as an ordinal, with the number of its entries."""
    return enumerate([entries.range_cardinality(start, start + _IDS) for start in _DAY_STARTS], span.toordinal())


def on_every_day(user_ids: BitMap) -> BitMap:
    """Every entry that these users could have, with which to keep them in a set or take them out."""
    return BitMap().union(*map(user_ids.shift, _DAY_STARTS))


def on_any_day(entries: BitMap) -> BitMap:
    """The ids of the users who have an entry."""
    user_ids = BitMap()
    for start in _DAY_STARTS:
        from_that_day = entries.shift(-start)
        from_that_day.remove_range(_IDS, _END)
        user_ids |= from_that_day
    return user_ids
