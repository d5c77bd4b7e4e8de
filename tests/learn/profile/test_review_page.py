import pytest
from django.utils import timezone

from academy.content.library import current_library
from academy.progress.answers import answer_question
from academy.progress.lives import lives_of
from tests.progress.support import fail, lock_course, pick

HTMX = {"HX-Request": "true"}
URL = "/en/review/divide/why-raise/"


@pytest.fixture
def missed(client, learner):
    client.force_login(learner)
    lesson = current_library().lesson("divide")
    question = lesson.page("en").questions[0]
    answer_question(learner, lesson, question, pick(question, right=False), language="en", now=timezone.now())
    return question


def test_a_missed_question_is_asked_without_its_key_and_then_rests(client, missed):
    page = client.get("/en/review/").text
    assert "Its message reaches the model" in page
    assert "is masked" not in page
    reply = client.post(URL, {"turn": 1, "answer": pick(missed, right=True)}, headers=HTMX).text
    assert ("is masked" in reply, "+4 XP" in reply, "<html" in reply) == (True, True, False)
    assert "You are all caught up" in client.get("/en/review/").text


def test_an_answer_in_the_other_language_works_without_javascript(client, missed):
    response = client.post("/es/review/divide/why-raise/", {"turn": 1, "answer": pick(missed, right=True)})
    assert "<h1>Repaso</h1>" in response.text
    assert response.context["outcome"].marking.correct


@pytest.mark.parametrize(("turn", "answer", "status"), [("1", [], 422), ("1", ["\x00"], 422), ("x", None, 200)])
def test_a_malformed_answer_changes_nothing(client, learner, missed, turn, answer, status):
    answer = pick(missed, right=True) if answer is None else answer
    assert client.post(URL, {"turn": turn, "answer": answer}, headers=HTMX).status_code == status
    assert learner.answers.count() == 1


def test_answers_need_a_post_a_learner_and_an_open_question(client, missed, lessons_dir):
    data = {"turn": 1, "answer": pick(missed, right=True)}
    assert client.get(URL).status_code == 405
    assert client.post("/en/review/divide/unknown/", data).status_code == 404
    lock_course(lessons_dir, "basics")
    assert client.post(URL, data).status_code == 403
    assert "reaches the model" not in client.get("/en/review/").text
    client.logout()
    assert client.post("/en/review/question-kinds/any/", data).status_code == 403


def test_at_zero_the_panel_shows_the_wait_and_a_question_that_restores_a_life(client, guest):
    client.force_login(guest)
    fail(guest, current_library().lesson("withdraw"), 5, timezone.now())
    panel = client.get("/en/l/withdraw/lives/", headers=HTMX)
    assert "The next one is back in" in panel.text
    item = panel.context["item"]
    assert client.get("/en/review/").context["item"] == item

    data = {"turn": item.turn, "lab": "withdraw", "answer": pick(item.question, right=True)}
    response = client.post(panel.context["quiz"].action, data, headers=HTMX)
    assert "academy:life-restored" in response["HX-Trigger"]
    assert lives_of(guest, timezone.now()).count == 1
    assert "You have a life back" in client.get("/en/l/withdraw/lives/", headers=HTMX).text


def test_a_tab_left_open_does_not_answer_for_the_next_person(client, learner, guest, missed):
    assert f'name="learner" value="{learner.storage_key}"' in client.get("/en/review/").text
    client.force_login(guest)
    data = {"learner": learner.storage_key, "turn": 0, "answer": pick(missed, right=True)}
    assert client.post(URL, data, headers=HTMX).status_code == 403
    assert not guest.answers.exists()


@pytest.mark.parametrize("headers", [HTMX, {}])
def test_the_number_of_questions_due_falls_with_a_right_answer(client, learner, missed, headers):
    hello = current_library().lesson("hello")
    [other] = hello.page("en").questions
    answer_question(learner, hello, other, pick(other, right=False), language="en", now=timezone.now())
    assert "2 questions due" in client.get("/en/review/").text
    assert "1 question due" in client.post(URL, {"turn": 1, "answer": pick(missed, right=True)}, headers=headers).text


@pytest.fixture
def without_lives(client, guest):
    """The out-of-lives panel's question, and a way to answer it from a form that shows it."""
    client.force_login(guest)
    fail(guest, current_library().lesson("withdraw"), 5, timezone.now())
    panel = client.get("/en/l/withdraw/lives/", headers=HTMX).context

    def send(form, *, right=True):
        answer = pick(panel["item"].question, right=right)
        data = {"turn": panel["item"].turn, "lab": "withdraw", "submission": form, "answer": answer}
        return client.post(panel["quiz"].action, data, headers=HTMX).text

    return panel["item"], send


def test_a_question_answered_meanwhile_in_its_lesson_still_gives_a_life(client, guest, without_lives):
    item, send = without_lives
    client.post(f"/en/l/{item.lesson.id}/questions/{item.question.id}/", {"answer": pick(item.question, right=True)})

    assert "You have a life back" in send("panel")
    assert lives_of(guest, timezone.now()).count == 1


def test_a_right_answer_from_a_second_tab_gives_a_life_and_its_repeat_says_that_it_does_not(guest, without_lives):
    _item, send = without_lives
    send("first tab", right=False)

    assert ["You have a life back" in send("second tab") for _ in range(2)] == [True, True]
    assert lives_of(guest, timezone.now()).count == 1
    fail(guest, current_library().lesson("withdraw"), 1, timezone.now())
    assert "so it gives no life" in send("second tab")
    assert lives_of(guest, timezone.now()).count == 0


def test_a_wrong_answer_from_an_older_tab_does_not_make_a_question_due_again(guest, without_lives):
    _item, send = without_lives
    send("first tab")
    send("second tab", right=False)

    assert not guest.review_cards.get().missed
