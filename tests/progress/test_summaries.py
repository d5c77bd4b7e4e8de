"""What the summaries mean is tested through the reports' figures. These are about keeping them true."""

import random
import threading
from contextlib import suppress
from functools import partial

import pytest
from django.core.management import call_command
from django.db.models.signals import pre_delete
from django.urls import reverse
from pyroaring import BitMap

from academy.accounts.guests import prune_guests
from academy.accounts.models import User
from academy.progress.answers import mark_read
from academy.progress.hints import SolutionLockedError, reveal_solution, take_hint
from academy.progress.lives import NoLivesError
from academy.progress.merge import merge_progress
from academy.progress.models import Attempt, LatestStreak, LatestWork, LearnerSet, Uncounted
from academy.progress.regrade import apply_regrade, preview_regrade
from academy.progress.review import answer_review
from academy.progress.storage import LearnerGoneError
from academy.progress.summaries import recounting
from academy.progress.summaries.facts import Fact
from academy.progress.summaries.recounting import catch_up, start_recount
from tests.progress.support import EXERCISE, LAB, QUIZ, READING, answer, at, at_once, changed, fail, submit, verdict_for


def stored():
    sets = LearnerSet.objects.values_list(*Fact._fields, "members")
    return (
        {Fact(*fact): set(BitMap.deserialize(members)) for *fact, members in sets},
        set(LatestWork.objects.values_list("user", "lesson_id", "worked_at", "failing_since", "latest_failure_id")),
        set(LatestStreak.objects.values_list()),
    )


def recounted():
    start_recount()
    catch_up()
    return stored()


def act(people, grader, dice, now):
    """One of everything that can change somebody's work."""
    user, lesson = dice.choice(people), dice.choice([EXERCISE, LAB])
    grader.judge = verdict_for
    match dice.choice(["check"] * 9 + ["answer"] * 3 + ["review", "hint", "solution", "read", "travel", "rare"]):
        case "check":
            fate = dice.choice(["fail", "fail", "fail", "wronged", "syntax", "pass"])
            submit(user, lesson, f"{fate} {dice.random()}", now)
        case "answer":
            answer(user, QUIZ, dice.choice(["q1", "q2"]), dice.choice(["right", "wrong"]), now)
        case "review":
            turn = user.review_cards.filter(question_id="q1").values_list("turn", flat=True).first() or 0
            answer_review(user, QUIZ, QUIZ.page("en").questions[0], ["right"], turn=turn, language="en", now=now)
        case "hint":
            take_hint(user, EXERCISE, now=now)
        case "solution":
            reveal_solution(user, lesson, now=now)
        case "read":
            mark_read(user, READING, language="en", now=now)
        case "travel":
            user.time_zone = dice.choice(["Pacific/Kiritimati", "Pacific/Pago_Pago"])
            user.save()
        case "rare":
            grader.judge = lambda source: verdict_for(source.replace("wronged", "pass"))
            dice.choice([preview_regrade, apply_regrade])(changed(lesson), now=now)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_history_the_summaries_are_what_a_recount_makes(db, grader, seed):
    dice = random.Random(seed)
    people = [User.objects.create_guest() for _ in range(4)]
    for step in range(80):
        with suppress(NoLivesError, SolutionLockedError):
            act(people, grader, dice, at(hours=step * 2))
        if step == 40:
            merge_progress(people[0], people[1])
        if step == 60:
            people.pop().delete()
        if step % 20 == 19:
            assert stored() == recounted()
    assert all(stored())


def test_a_regrade_turns_a_struggle_into_a_first_try_and_its_preview_does_not(learner, grader):
    submit(learner, LAB, "wronged")
    fail(learner, LAB, 2, now=at(minutes=1))
    before = stored()
    assert before[0][Fact("struggled", "lab")] == {learner.pk}
    grader.judge = lambda source: verdict_for(source.replace("wronged", "pass"))

    preview_regrade(changed(LAB), now=at(days=1))
    assert stored() == before
    apply_regrade(changed(LAB), now=at(days=1))
    assert {fact.kind for fact in stored()[0]} & {"struggled", "failed", "passed"} == {"passed"}
    assert LatestWork.objects.get().failing_since is None


@pytest.mark.parametrize("delete", [User.delete, lambda _guest: prune_guests(days=1, now=at(days=9000))])
def test_nothing_of_a_deleted_learner_stays(guest, learner, delete):
    answer(learner, QUIZ, "q1", "right")
    before = stored()
    answer(guest, QUIZ, "q1", "wrong")
    fail(guest, LAB, 3)
    submit(guest, EXERCISE, "pass")
    delete(guest)
    assert stored() == before


def test_recount_takes_in_what_was_changed_behind_the_actions_back(learner, capsys):
    submit(learner, EXERCISE, "pass")
    before = stored()
    fail(learner, LAB, 3)
    Attempt.objects.filter(lesson_id="lab").delete()
    call_command("recount", resume=True)
    assert stored() != before

    call_command("recount")
    assert stored() == before
    assert capsys.readouterr().out.splitlines()[::2] == ["There is nobody to count.", "Counted the work of 1 person."]


def test_an_interrupted_recount_resumes_and_loses_no_work_done_meanwhile(guest, learner, monkeypatch):
    monkeypatch.setattr(recounting, "_BATCH", 1)
    for user in (guest, learner):
        fail(user, LAB, 3)

    def interrupt(left):
        if left == 1:
            raise KeyboardInterrupt

    start_recount()
    with pytest.raises(KeyboardInterrupt):
        catch_up(interrupt)
    assert Uncounted.objects.count() == 1
    for user in (guest, learner):
        submit(user, LAB, "pass", at(hours=1))
    call_command("recount", resume=True)
    assert stored() == recounted()


@pytest.mark.django_db(transaction=True)
def test_learners_who_work_leave_and_are_recounted_at_once_are_each_counted():
    staying, leaving = ([User.objects.create_guest() for _ in range(4)] for _ in range(2))
    for user in leaving:
        submit(user, LAB, "pass")
    at_once(*(partial(submit, user, LAB, "pass") for user in staying), *(user.delete for user in leaving))
    assert stored()[0][Fact("completed", "lab")] == {user.pk for user in staying}

    at_once(recounted, recounted, *(partial(submit, user, EXERCISE, "pass") for user in staying))
    assert stored() == recounted()


@pytest.mark.django_db(transaction=True)
def test_an_admin_deletes_many_while_the_last_of_them_works(client, admin):
    people = [User.objects.create_guest() for _ in range(10)]
    for user in people:
        fail(user, EXERCISE)
    client.force_login(admin)
    chosen = {"action": "delete_selected", "post": "yes", "_selected_action": [user.pk for user in people]}
    under_way = threading.Event()

    def announce(**_details):
        under_way.set()

    def work():
        assert under_way.wait(30)
        # Had the admin not locked everyone first, each would now wait for the other.
        with pytest.raises(LearnerGoneError):
            submit(people[-1], EXERCISE, "pass")

    pre_delete.connect(announce, User)
    at_once(partial(client.post, reverse("admin:accounts_user_changelist"), chosen), work)
    assert list(User.objects.all()) == [admin]
    assert not any(stored())
