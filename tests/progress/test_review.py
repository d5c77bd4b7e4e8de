from datetime import timedelta

import pytest

from academy.content.library import current_library
from academy.progress.answers import answer_question
from academy.progress.lives import lives_of
from academy.progress.review import answer_review, rescue_question, review_queue
from tests.progress.support import NOON, at, fail, lock_course, pick


def lesson(id):
    return current_library().lesson(id)


def learn(user, question_id, *, right, now=NOON):
    question = next(each for each in lesson("divide").page("en").questions if each.id == question_id)
    answer_question(user, lesson("divide"), question, pick(question, right=right), language="en", now=now)


def queue(user, now):
    return review_queue(user, current_library(), language="en", now=now)


def rescue(user, now=NOON):
    return rescue_question(user, current_library(), lesson("withdraw"), language="en", now=now)


def reply(user, item, now, *, right=True):
    answer = pick(item.question, right=right)
    return answer_review(user, item.lesson, item.question, answer, turn=item.turn, language="en", now=now)


def test_a_known_question_comes_back_at_growing_intervals(learner):
    learn(learner, "why-raise", right=True)
    now, intervals = NOON, []
    for _ in range(3):
        assert not queue(learner, now).due
        (item,) = queue(learner, now).later
        intervals.append(item.due_at - now)
        now = item.due_at
        assert queue(learner, now).due == (item,)
        assert reply(learner, item, now).xp == 2
    assert timedelta(days=2) == intervals[0] < intervals[1] < intervals[2]


def test_a_missed_question_comes_first_even_after_its_correction(learner):
    learn(learner, "why-raise", right=True, now=at(days=-9))
    learn(learner, "error-string", right=False)
    learn(learner, "error-string", right=True)
    assert [item.question.id for item in queue(learner, NOON).due] == ["error-string", "why-raise"]


def test_a_question_missed_again_goes_behind_the_other_missed_ones(learner):
    learn(learner, "why-raise", right=False)
    learn(learner, "error-string", right=False)
    reply(learner, queue(learner, NOON).due[0], at(minutes=1), right=False)
    assert [item.question.id for item in queue(learner, at(minutes=1)).due] == ["error-string", "why-raise"]


def test_review_pays_only_for_a_due_question_and_once_a_day(learner):
    learn(learner, "why-raise", right=True)
    assert reply(learner, queue(learner, NOON).later[0], NOON).xp == 0
    paid = []
    for _ in range(2):
        reply(learner, queue(learner, NOON).later[0], NOON, right=False)
        paid.append(reply(learner, queue(learner, NOON).due[0], NOON).xp)
    assert paid == [2, 0]


def test_a_learner_who_has_answered_nothing_can_win_a_life_but_not_by_replay(learner):
    fail(learner, lesson("withdraw"), 5)
    item = rescue(learner)
    assert item.lesson.course_id == "basics"
    assert reply(learner, item, NOON).life_restored
    fail(learner, lesson("withdraw"))
    assert not reply(learner, item, NOON).life_restored
    assert lives_of(learner, NOON).count == 0
    assert reply(learner, rescue(learner), NOON).life_restored


def test_a_wrong_answer_restores_nothing_and_cannot_be_corrected_in_place(learner):
    fail(learner, lesson("withdraw"), 5)
    item = rescue(learner)
    reply(learner, item, NOON, right=False)
    reply(learner, item, NOON)
    assert lives_of(learner, NOON).count == 0


def test_after_a_wrong_answer_another_question_is_offered(learner):
    learn(learner, "why-raise", right=True, now=at(hours=-1))
    asked = []
    for minute in range(3):
        asked.append(rescue(learner, at(minutes=minute)))
        reply(learner, asked[-1], at(minutes=minute), right=False)
    assert len({item.question.id for item in asked}) == 3


def test_review_restores_no_life_to_a_learner_who_has_one(learner):
    fail(learner, lesson("withdraw"), 4)
    assert not reply(learner, rescue(learner), NOON).life_restored


@pytest.mark.parametrize("public_text", [False, True])
def test_a_locked_courses_questions_are_held_back(learner, lessons_dir, public_text):
    learn(learner, "why-raise", right=False)
    lock_course(lessons_dir, "basics", public_text=public_text)
    assert bool(queue(learner, NOON).due) is public_text
    assert rescue(learner).lesson.course_id == ("basics" if public_text else "extras")


def test_a_removed_question_is_left_out(learner, lessons_dir):
    learn(learner, "why-raise", right=False)
    for path in lessons_dir.glob("basics/02-divide/*.md"):
        path.write_text(path.read_text().replace("question why-raise", "question another"))
    current_library().refresh()
    assert not queue(learner, NOON).due


def test_no_turn_shows_the_answer_to_a_new_question_without_using_up_the_first_try(learner):
    divide = lesson("divide")
    question = divide.page("en").questions[0]
    answer_review(learner, divide, question, pick(question, right=False), turn=7, language="en", now=NOON)
    assert learner.answers.get().first
