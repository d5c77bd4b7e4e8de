"""Who may use the model now: daily quotas, the cap on streams, and a provider's request to wait."""

import logging
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, Q

from academy.accounts.models import User
from academy.site import metrics
from academy.tutor.client import ModelError
from academy.tutor.models import Notice, Usage

logger = logging.getLogger(__name__)

_PAUSE_KEY = "tutor:paused"
_LONGEST_PAUSE_SECONDS = 3600
# After these the provider has done no work, so the request is given back.
_UNSERVED = (
    Notice.UNREACHABLE,
    Notice.UNAUTHORISED,
    Notice.NO_CREDIT,
    Notice.THROTTLED,
    Notice.REJECTED,
    Notice.FAILED,
)
# After these the learner has had nothing. The provider may still bill, so the site's count stands.
_FRUITLESS = (Notice.EMPTY, Notice.THINKING, Notice.TIMEOUT, Notice.MALFORMED)

# The cap protects this process's threads, so it is counted here and not in the shared cache.
_streaming: set[int] = set()
_streaming_lock = threading.Lock()


def daily_limit(user: User | None) -> int:
    """The learner's replies per day. None is a visitor who would become a guest by asking."""
    limit: int = settings.TUTOR_LEARNER_DAILY_LIMIT if user and not user.is_guest else settings.TUTOR_GUEST_DAILY_LIMIT
    return limit


@contextmanager
def use_of_model(user: User, now: datetime) -> Iterator[None]:
    """Hold a stream and one of the day's requests, or raise the ModelError that says why not."""
    outcome = "stopped"
    try:
        with _held(user, now):
            yield
        outcome = "answered"
    except ModelError as error:
        outcome = str(error.notice)
        raise
    finally:
        metrics.note_model_request(outcome)


@contextmanager
def _held(user: User, now: datetime) -> Iterator[None]:
    if cache.get(_PAUSE_KEY):
        raise ModelError(Notice.THROTTLED)
    day = now.astimezone(UTC).date()
    with _stream_slot(user.pk):
        _charge(user, day)
        try:
            yield
        except ModelError as error:
            logger.warning("The tutor's model gave no reply: %s. `academy doctor` says more.", error)
            if error.notice in _UNSERVED:
                _refund(Q(user=user) | Q(user=None), day)
            elif error.notice in _FRUITLESS:
                _refund(Q(user=user), day)
            if error.retry_after:
                cache.set(_PAUSE_KEY, True, math.ceil(min(error.retry_after, _LONGEST_PAUSE_SECONDS)))
            raise


@contextmanager
def _stream_slot(user_id: int) -> Iterator[None]:
    with _streaming_lock:
        # One each, so that a learner with many tabs cannot take them all.
        if user_id in _streaming or len(_streaming) >= settings.TUTOR_MAX_STREAMS:
            raise ModelError(Notice.BUSY)
        _streaming.add(user_id)
    try:
        yield
    finally:
        with _streaming_lock:
            _streaming.remove(user_id)


@transaction.atomic
def _charge(user: User, day: date) -> None:
    if not _take_one(user, day, limit=daily_limit(user)):
        raise ModelError(Notice.GUEST_LIMIT if user.is_guest else Notice.LEARNER_LIMIT)
    if not _take_one(None, day, limit=settings.TUTOR_SITE_DAILY_LIMIT):
        raise ModelError(Notice.SITE_LIMIT)


def _take_one(user: User | None, day: date, *, limit: int) -> bool:
    usage, _ = Usage.objects.get_or_create(user=user, day=day)
    # One statement tests and counts, so two nodes cannot both take the last request.
    return bool(Usage.objects.filter(pk=usage.pk, requests__lt=limit).update(requests=F("requests") + 1))


def _refund(whose: Q, day: date) -> None:
    Usage.objects.filter(whose, day=day, requests__gt=0).update(requests=F("requests") - 1)
