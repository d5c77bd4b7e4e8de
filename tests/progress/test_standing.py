from django.contrib.auth.models import AnonymousUser

from academy.content.library import current_library
from academy.progress.drafts import save_draft
from academy.progress.standing import continue_lesson
from tests.progress.support import NOON, at, lock_course, submit


def next_id(user):
    lesson = continue_lesson(user, current_library())
    return lesson and lesson.id


def test_there_is_nothing_to_continue_before_any_work(learner):
    assert next_id(AnonymousUser()) is next_id(learner) is None


def test_continue_follows_the_latest_work_and_skips_what_is_complete(learner):
    save_draft(learner, "withdraw", "begun", base_version=0, now=NOON)
    assert next_id(learner) == "withdraw"
    save_draft(learner, "divide", "begun", base_version=0, now=at(hours=1))
    assert next_id(learner) == "divide"
    submit(learner, current_library().lesson("divide"), "pass", at(hours=2))
    assert next_id(learner) == "withdraw"


def test_continue_goes_round_a_locked_course(learner, lessons_dir):
    lock_course(lessons_dir, "extras")
    submit(learner, current_library().lesson("withdraw"), "pass")
    assert next_id(learner) == "hello"


def test_work_in_the_playground_does_not_move_continue(learner):
    save_draft(learner, "playground:own", "begun", base_version=0, now=NOON)
    assert next_id(learner) is None
    save_draft(learner, "withdraw", "begun", base_version=0, now=at(hours=1))
    save_draft(learner, "playground:own", "more", base_version=1, now=at(hours=2))
    assert next_id(learner) == "withdraw"
