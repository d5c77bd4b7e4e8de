"""When the model fails, a learner reads why and is still answered. When it is back, it answers again."""

import pytest
import time_machine
from django.utils import timezone

from academy.tutor.models import Turn
from tests.tutor.model_server import breaks_off, only_thinks, responds, says, stalls


def ask(asker):
    return asker.ask("What is a tool?", lesson="hello")


@pytest.mark.parametrize(
    ("behaviour", "notice"),
    [
        (responds(500), "provider had an error"),
        (responds(402), "run out of credit"),
        (stalls(), "took too long"),
        (only_thinks, "ran out of room to think"),
    ],
)
def test_an_outage_is_named_uses_none_of_the_learners_replies_and_heals(asker, model, settings, behaviour, notice):
    settings.TUTOR_LEARNER_DAILY_LIMIT, settings.LLM_TIMEOUT = 1, 1 if notice == "took too long" else 30
    model.will(behaviour, says("I am back."))

    during = ask(asker)
    settings.LLM_TIMEOUT = 30

    assert all(words in during for words in (notice, "Built-in tutor"))
    assert "I am back." in ask(asker)


@pytest.mark.parametrize("behaviour", [says("Withdrawn words", "content_filter"), breaks_off("Withdrawn words")])
def test_what_is_withdrawn_or_cut_off_is_neither_shown_nor_kept(asker, model, behaviour):
    model.will(behaviour)

    assert "Withdrawn" not in ask(asker) + Turn.objects.get().answer


def test_an_overloaded_provider_is_left_alone_for_as_long_as_it_asks(asker, model):
    model.will(responds(503, headers={"Retry-After": "60"}), says("I am back."))
    with time_machine.travel(timezone.now()) as clock:
        assert "provider had an error" in ask(asker)
        assert ("asked us to wait" in ask(asker), len(model.requests)) == (True, 1)
        clock.shift(61)
        assert "I am back." in ask(asker)
