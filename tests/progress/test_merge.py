import json
from contextlib import suppress
from types import SimpleNamespace

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from academy.progress.drafts import current_draft, keep_beside_draft, save_draft
from academy.progress.export import export_progress
from academy.progress.hints import reveal_solution, take_hint
from academy.progress.lives import NoLivesError, lives_of
from academy.progress.merge import merge_progress
from academy.progress.problems import report_problem
from academy.progress.standing import completed_lesson_ids, standing_of
from tests.progress.support import EXERCISE, LAB, NOON, QUIZ, answer, at, fail, make_lesson, submit, xp


@pytest.fixture(autouse=True)
def _library(monkeypatch):
    lessons = {lesson.id: lesson for lesson in (EXERCISE, LAB, QUIZ)}
    library = SimpleNamespace(lesson=lessons.get, courses=())
    monkeypatch.setattr("academy.progress.merge.current_library", lambda: library)


def test_both_sets_of_lessons_are_kept_and_each_pays_once(guest, learner):
    one, two, three = (make_lesson(name, exercise=True) for name in "123")
    for user, lesson in [(learner, one), (learner, three), (guest, one), (guest, two)]:
        submit(user, lesson, "pass", key="same")
    for _ in range(2):
        merge_progress(guest, learner)
    assert (completed_lesson_ids(learner), xp(learner), learner.attempts.count()) == ({"1", "2", "3"}, 90, 4)


def test_the_first_try_is_the_earliest_of_either_history(guest, learner):
    submit(learner, LAB, "pass", at(hours=1))
    fail(guest, LAB)
    merge_progress(guest, learner)
    assert list(learner.attempts.order_by("created_at").values_list("passed", "ordinal")) == [(False, 1), (True, 2)]
    assert xp(learner) == 30


def test_two_halves_of_a_quiz_complete_it(guest, learner):
    answer(guest, QUIZ, "q1", "right")
    answer(learner, QUIZ, "q2", "right")
    merge_progress(guest, learner)
    assert (completed_lesson_ids(learner), xp(learner)) == ({"quiz"}, 20)


def test_the_newer_draft_leads_and_an_open_editor_cannot_overwrite_it(guest, learner):
    open_editor = save_draft(learner, "lab", "older", base_version=0, now=NOON)
    save_draft(guest, "lab", "newer", base_version=0, now=at(hours=1))
    merge_progress(guest, learner)
    assert current_draft(learner, "lab").source == "newer"
    draft = save_draft(learner, "lab", "older, more", base_version=open_editor.version, now=at(hours=2))
    assert [rival.source for rival in draft.rivals] == ["newer", "older"]


def test_a_merge_that_fails_changes_nothing(guest, learner, monkeypatch):
    submit(guest, LAB, "pass")
    before = export_progress(guest)
    monkeypatch.setattr("academy.progress.merge._merge_lives", lambda *users: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        merge_progress(guest, learner)
    assert (export_progress(guest), xp(learner)) == (before, 0)


def test_every_kind_of_record_is_exported_and_merged(guest, learner):
    fail(guest, LAB, 3)
    reveal_solution(guest, LAB, now=NOON)
    submit(guest, LAB, "pass ñ", base_version=0)
    keep_beside_draft(guest, LAB.id, replaced="before a reset", rival="", now=NOON)
    answer(guest, QUIZ, "q1", "right")
    take_hint(guest, EXERCISE, now=NOON)
    report_problem(guest, LAB, "A typo", language="es", now=NOON)
    exported = json.loads(json.dumps(export_progress(guest)))
    assert all(exported.values())
    assert exported["attempts"][-1]["source"] == "pass ñ"
    assert not any(export_progress(learner).values())

    merge_progress(guest, learner)
    assert export_progress(learner) == exported
    assert guest.delete()[1] == {"accounts.User": 1}


steps = st.one_of(
    st.tuples(st.just("check"), st.sampled_from([EXERCISE, LAB]), st.sampled_from(["pass", "stretch", "no", "syntax"])),
    st.tuples(st.just("answer"), st.sampled_from(["q1", "q2"]), st.sampled_from(["right", "wrong"])),
    st.tuples(st.just("draft"), st.sampled_from(["lab", "exercise"]), st.sampled_from("abc")),
    st.tuples(st.just("hint"), st.none(), st.none()),
)
histories = st.lists(st.tuples(st.integers(0, 96), steps), min_size=2, max_size=8)


def live(user, history):
    for hour, (action, target, value) in sorted(history, key=lambda step: step[0]):
        now = at(hours=hour)
        if action == "check":
            with suppress(NoLivesError):
                submit(user, target, value, now)
        elif action == "answer":
            answer(user, QUIZ, target, value, now)
        elif action == "draft":
            save_draft(user, target, value, base_version=0, now=now)
        else:
            take_hint(user, EXERCISE, now=now)
    return export_progress(user)


def facts(export, table, *columns):
    return sorted(tuple(row[column] for column in columns) for row in export[table])


@settings(derandomize=True, deadline=None, database=None, max_examples=30, suppress_health_check=list(HealthCheck))
@given(histories, histories)
def test_any_two_histories_merge_with_nothing_lost_or_doubled(guest, learner, theirs, ours):
    end = at(hours=96)
    with transaction.atomic():
        left, right = live(guest, theirs), live(learner, ours)
        both = {table: left[table] + right[table] for table in left}
        streak = max(standing_of(user, end).streak.length for user in (guest, learner))
        lives = min(lives_of(user, end).count for user in (guest, learner))

        merge_progress(guest, learner)

        merged = export_progress(learner)
        for table, *columns in [("attempts", "created_at", "source", "passed"), ("answers", "created_at", "chosen")]:
            assert facts(merged, table, *columns) == facts(both, table, *columns)
        for table, *columns in [("activity_days", "day"), ("hints", "number"), ("review_cards", "question_id")]:
            assert facts(merged, table, *columns) == sorted(set(facts(both, table, *columns)))
        awards = set(facts(both, "xp_awards", "lesson_id", "reason", "item", "amount"))
        completed = set(facts(both, "completions", "lesson_id"))
        if {row["question_id"] for row in both["answers"] if row["correct"]} == {"q1", "q2"}:
            awards.add(("quiz", "lesson", "", 10))
            completed.add(("quiz",))
        assert facts(merged, "xp_awards", "lesson_id", "reason", "item", "amount") == sorted(awards)
        assert facts(merged, "completions", "lesson_id") == sorted(completed)
        assert draft_texts(merged) == sorted(set(draft_texts(both)))
        assert standing_of(learner, end).streak.length >= streak
        assert lives_of(learner, end).count == lives
        for lesson_id in ("lab", "exercise"):
            counted = learner.attempts.filter(lesson_id=lesson_id, counts=True).order_by("created_at", "pk")
            assert [attempt.ordinal for attempt in counted] == list(range(1, len(counted) + 1))
        firsts = [row["question_id"] for row in merged["answers"] if row["first"]]
        assert sorted(firsts) == sorted({row["question_id"] for row in both["answers"]})
        assert not any(export_progress(guest).values())

        merge_progress(guest, learner)
        assert export_progress(learner) == merged
        transaction.set_rollback(True)


def draft_texts(export):
    return sorted(facts(export, "drafts", "lesson_id", "source") + facts(export, "rival_drafts", "lesson_id", "source"))
