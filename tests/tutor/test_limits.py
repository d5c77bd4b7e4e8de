from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from academy.tutor.client import ModelError
from academy.tutor.export import export_conversations
from academy.tutor.limits import use_of_model
from academy.tutor.merge import merge_conversations
from academy.tutor.models import Notice, Turn, Usage

NOON = datetime(2026, 6, 1, 12, tzinfo=UTC)


def use(user, now=NOON, fails_with=None):
    """Why the model gave no reply, or None if it did."""
    try:
        with use_of_model(user, now):
            if fails_with:
                raise fails_with
    except ModelError as error:
        return error.notice
    return None


def test_guests_and_learners_have_their_own_daily_limits(guest, learner, settings):
    settings.TUTOR_GUEST_DAILY_LIMIT, settings.TUTOR_LEARNER_DAILY_LIMIT = 1, 2

    assert [use(guest) for _ in range(2)] == [None, "guest_limit"]
    assert [use(learner) for _ in range(3)] == [None, None, "learner_limit"]
    assert use(learner, NOON + timedelta(hours=12)) is None


def test_the_site_limit_is_shared_and_a_refusal_costs_the_learner_nothing(guest, learner, settings):
    settings.TUTOR_SITE_DAILY_LIMIT = 1

    assert [use(guest), use(learner)] == [None, "site_limit"]
    assert not Usage.objects.filter(user=learner, requests__gt=0).exists()


@pytest.mark.parametrize(("notice", "charged"), [(Notice.UNREACHABLE, 0), (Notice.FAILED, 0), (Notice.CUT, 1)])
def test_a_request_that_the_provider_never_served_is_given_back(learner, notice, charged):
    use(learner, fails_with=ModelError(notice))

    assert list(Usage.objects.values_list("requests", flat=True)) == [charged, charged]


@pytest.mark.parametrize("notice", [Notice.EMPTY, Notice.THINKING, Notice.TIMEOUT])
def test_a_billed_request_that_gave_nothing_counts_only_for_the_site(learner, notice):
    use(learner, fails_with=ModelError(notice))

    assert (Usage.objects.get(user=learner).requests, Usage.objects.get(user=None).requests) == (0, 1)


def test_retry_after_pauses_everyone_for_that_long(guest, learner):
    with time_machine.travel(NOON, tick=False) as clock:
        use(guest, fails_with=ModelError(Notice.THROTTLED, retry_after=20))
        clock.shift(19)
        assert use(learner) == "throttled"
        clock.shift(2)
        assert use(learner) is None


def test_streams_are_capped_and_nobody_gets_two(guest, learner, author, settings):
    settings.TUTOR_MAX_STREAMS = 2
    with use_of_model(guest, NOON):
        assert use(guest) == "busy"
        with use_of_model(learner, NOON):
            assert use(author) == "busy"
        assert use(author) is None


def test_signing_in_brings_the_guests_conversation_and_usage(guest, learner):
    for minute, (user, question) in enumerate([(learner, "First?"), (guest, "Second?")]):
        asked_at = NOON + timedelta(minutes=minute)
        Turn.objects.create(user=user, lesson_id="a", language="en", question=question, asked_at=asked_at)
        use(user)

    merge_conversations(guest, learner)
    merge_conversations(guest, learner)

    [conversation] = export_conversations(learner)
    assert [turn["question"] for turn in conversation["turns"]] == ["First?", "Second?"]
    assert export_conversations(guest) == []
    assert Usage.objects.get(user=learner).requests == 2
