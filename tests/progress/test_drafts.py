import pytest

from academy.progress.drafts import (
    MAX_DRAFT_CHARACTERS,
    MAX_RIVALS,
    DraftTooLongError,
    current_draft,
    resolve_conflict,
    save_draft,
)
from tests.progress.support import LAB, NOON, submit


def save(user, text, base):
    return save_draft(user, "lab", text, base_version=base, now=NOON)


def texts(draft):
    return [draft.source, *(rival.source for rival in draft.rivals)]


def test_text_that_was_never_run_is_kept_for_its_owner_alone(learner, guest):
    save(learner, "# borrador ñ", 0)
    assert current_draft(learner, "lab").source == "# borrador ñ"
    assert current_draft(guest, "lab") is None


def test_each_save_builds_on_the_last_even_when_it_empties_the_editor(learner):
    draft = save(learner, "", save(learner, "one", 0).version)
    assert (texts(draft), draft.version) == ([""], 2)


def test_the_same_text_is_no_conflict_whatever_its_line_endings(learner):
    save(learner, "a\nb", 0)
    draft = save(learner, "a\r\nb", 0)
    assert (draft.version, draft.conflict) == (1, False)


def test_a_stale_editor_keeps_both_texts_and_can_go_on_typing(learner):
    base = save(learner, "start", 0).version
    save(learner, "laptop", base)
    clash = save(learner, "phone", base)
    assert texts(save(learner, "phone, more", clash.version)) == ["phone, more", "laptop"]


@pytest.mark.parametrize("pick", ["laptop", "phone"])
def test_the_learner_picks(learner, pick):
    save(learner, "laptop", 0)
    clash = save(learner, "phone", 0)
    seen = [rival.id for rival in clash.rivals]
    assert texts(resolve_conflict(learner, "lab", pick, base_version=clash.version, seen=seen, now=NOON)) == [pick]


def test_a_pick_drops_no_text_that_the_learner_has_not_seen(learner):
    save(learner, "laptop", 0)
    clash = save(learner, "phone", 0)
    save(learner, "tablet", clash.version)
    picked = resolve_conflict(learner, "lab", "laptop", base_version=clash.version, seen=[clash.rivals[0].id], now=NOON)
    assert texts(picked) == ["laptop", "tablet"]


def test_nobody_can_drop_anothers_rival(learner, guest):
    save(learner, "laptop", 0)
    rival = save(learner, "phone", 0).rivals[0]
    resolve_conflict(guest, "lab", "mine", base_version=0, seen=[rival.id], now=NOON)
    assert current_draft(learner, "lab").rivals == (rival,)


def test_only_the_newest_rivals_are_kept(learner):
    draft = [save(learner, str(number), 0) for number in range(MAX_RIVALS + 3)][-1]
    assert texts(draft) == [str(number) for number in range(MAX_RIVALS + 2, 1, -1)]


def test_passing_code_stays_in_the_editor_and_a_stale_check_keeps_the_other_text(learner):
    save(learner, "from the phone", 0)
    submit(learner, LAB, "pass", base_version=0)
    assert texts(current_draft(learner, "lab")) == ["pass", "from the phone"]


def test_a_text_too_long_is_refused_and_the_last_one_kept(learner):
    save(learner, "fine \x00\udc80", 0)
    with pytest.raises(DraftTooLongError):
        save(learner, "x" * (MAX_DRAFT_CHARACTERS + 1), 1)
    assert current_draft(learner, "lab").source == "fine \ufffd\ufffd"
