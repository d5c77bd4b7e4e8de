import pytest

from academy.content.questions import InvalidAnswerError, Option, Question, Slot
from academy.progress.answers import NotReadableError, answer_question, latest_answers, mark_read
from academy.progress.standing import completed_lesson_ids
from tests.progress.support import EXERCISE, NOON, QUIZ, READING, answer, make_lesson, xp


def test_a_first_right_answer_pays_more_than_a_corrected_one(learner):
    assert [answer(learner, EXERCISE, "q1", option).xp for option in ("right", "wrong", "right")] == [5, 0, 0]
    assert [answer(learner, QUIZ, "q1", option).xp for option in ("wrong", "right")] == [0, 2]


def test_answers_keep_what_was_chosen_and_which_came_first(learner):
    for option in ("wrong", "wrong", "right"):
        answer(learner, QUIZ, "q1", option)
    assert list(learner.answers.order_by("pk").values_list("chosen", "first")) == [
        (["wrong"], True),
        (["right"], False),
    ]
    assert latest_answers(learner, QUIZ) == {"q1": ("right",)}


def test_the_last_right_answer_completes_a_lesson_with_no_exercise(learner):
    assert not answer(learner, QUIZ, "q1", "right").completed
    assert not answer(learner, QUIZ, "q2", "wrong").completed
    last = answer(learner, QUIZ, "q2", "right")
    assert (last.completed, last.xp, completed_lesson_ids(learner)) == (True, 12, {"quiz"})


def test_questions_do_not_complete_a_lesson_with_an_exercise(learner):
    answer(learner, EXERCISE, "q1", "right")
    assert not completed_lesson_ids(learner)


def test_marking_as_read_pays_once(learner):
    assert [mark_read(learner, READING, language="en", now=NOON) for _ in range(2)] == [10, 0]
    assert completed_lesson_ids(learner) == {"reading"}


@pytest.mark.parametrize("lesson", [EXERCISE, QUIZ], ids=lambda lesson: lesson.id)
def test_a_lesson_with_work_in_it_cannot_be_marked_as_read(learner, lesson):
    with pytest.raises(NotReadableError):
        mark_read(learner, lesson, language="en", now=NOON)


def test_a_lesson_that_lost_its_unanswered_question_can_be_marked_as_read(learner):
    answer(learner, QUIZ, "q1", "right")
    assert mark_read(learner, make_lesson("quiz", questions=["q1"]), language="en", now=NOON) == 10


def test_an_unknown_option_stores_nothing(learner):
    with pytest.raises(InvalidAnswerError):
        answer(learner, QUIZ, "q1", "forged")
    assert (learner.answers.count(), xp(learner)) == (0, 0)


def test_ticked_options_are_stored_in_one_order(learner):
    question = Question("many", "several", 1, "", (Option("b", "", correct=True), Option("a", "", correct=True)))
    answer_question(learner, QUIZ, question, ["b", "a"], language="en", now=NOON)
    assert learner.answers.get().chosen == ["a", "b"]


def test_any_typed_text_can_be_stored(learner):
    question = Question("gap", "gaps", 1, "", slots=(Slot("", ("x",)),))
    answer_question(learner, QUIZ, question, ["\x00\ud800" + "y" * 9999], language="en", now=NOON)
    assert learner.answers.get().chosen == ["\ufffd\ufffd" + "y" * 498]
