import re
from itertools import permutations

import pytest
from django.contrib.auth import get_user_model
from django.template.loader import render_to_string
from django.utils.html import strip_tags

from academy.content.library import current_library
from academy.content.questions import Option, Question, Slot
from academy.learn.lessons.quiz import quiz_for
from academy.progress.models import Answer

pytestmark = pytest.mark.django_db

LESSON = "/en/courses/extras/question-kinds/"
HTMX = {"HX-Request": "true"}
KINDS = ["pick-one", "pick-several", "put-in-order", "fill-gaps", "match-pairs", "predict-reply"]


def question(question_id):
    page = current_library().lesson("question-kinds").page("en")
    return next(each for each in page.questions if each.id == question_id)


def right_answer(question_id):
    asked = question(question_id)
    if asked.slots:
        return [slot.accepted[0] for slot in asked.slots]
    return [option.id for option in asked.options if option.correct or asked.kind == "order"]


def wrong_answer(question_id):
    asked = question(question_id)
    if asked.kind in ("order", "gaps", "match"):
        return right_answer(question_id)[::-1]
    return [next(option.id for option in asked.options if not option.correct)]


def answer(client, question_id, given, headers=HTMX, **fields):
    return client.post(f"/en/l/question-kinds/questions/{question_id}/", {"answer": given, **fields}, headers=headers)


@pytest.mark.parametrize("question_id", KINDS)
def test_a_wrong_answer_can_be_tried_again_until_it_is_right(client, question_id):
    html = answer(client, question_id, wrong_answer(question_id)).text
    assert "Not quite." in html
    assert "Try again" in html
    assert "<html" not in html
    html = answer(client, question_id, right_answer(question_id)).text
    assert "Correct." in html
    assert "Try again" not in html
    assert [row.correct for row in Answer.objects.order_by("pk")] == [False, True]


@pytest.mark.parametrize("question_id", KINDS)
def test_without_javascript_the_lesson_comes_back_with_the_answer(client, question_id):
    response = answer(client, question_id, right_answer(question_id), headers={})
    assert response.url == f"{LESSON}#question-{question_id}"
    assert re.search(f'id="question-{question_id}"[^>]*data-state="right"', client.get(LESSON).text)


@pytest.mark.parametrize("question_id", KINDS)
@pytest.mark.parametrize("headers", [HTMX, {}])
def test_an_empty_answer_is_explained_and_stores_nothing(client, question_id, headers):
    response = answer(client, question_id, [], headers=headers)
    assert response.status_code == 422
    assert re.search(r'role="alert"[^>]*>(Choose|Select|Give|Fill)', response.text)
    assert not get_user_model().objects.exists()


def test_a_miss_gives_its_place_and_explains_only_what_was_picked(client):
    html = answer(client, "predict-reply", wrong_answer("predict-reply")).text
    assert "6 of 6" in html
    assert "reports bad arguments as a tool failure" in html
    assert "which argument is missing" not in html


def feedback(client, question_id, given):
    html = answer(client, question_id, given).text.partition('class="quiz-feedback"')[2]
    return " ".join(strip_tags(html).split())


def test_a_wrong_order_is_told_one_pair_and_why(client):
    first, second, third = right_answer("put-in-order")

    said = feedback(client, "put-in-order", [first, third, second])

    assert "The SDK validates the arguments has to come before The function runs. Arguments are validated" in said


def test_a_wrong_pair_is_told_where_its_choice_belongs(client):
    said = feedback(client, "match-pairs", wrong_answer("match-pairs"))

    assert "Invalid params goes with -32602, not with -32700. The method exists." in said


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("toolerror", "capitals matter"),
        ("ToolError()", "and something more"),
        ("ToolEror", "is close"),
        ("isError", "belongs in another gap"),
        ("Exception", "The answer begins with T."),
    ],
)
def test_a_wrong_gap_gets_a_reason_and_offers_its_answer(client, typed, reason):
    said, _, key = feedback(client, "fill-gaps", ["isError", typed]).partition("Show the answer")

    assert reason in said
    assert "Its text reaches the model." in said
    assert "isError ToolError" in key


def test_a_clue_to_a_gap_leaves_its_answer_out():
    asked = Question("q", "gaps", 1, "", slots=(Slot("", ("code",), "<p>A <code>code</code> is stable.</p>"),))

    assert quiz_for(asked, ["x"]).reasons_html[-1] == "<p>A <code>___</code> is stable.</p>"


@pytest.mark.parametrize("question_id", ["put-in-order", "fill-gaps", "match-pairs"])
def test_a_final_wrong_answer_lists_the_right_one(question_id):
    quiz = quiz_for(question(question_id), wrong_answer(question_id), final=True)

    assert len(quiz.key_html) == len(right_answer(question_id))


def test_a_right_answer_explains_every_option(client):
    html = answer(client, "pick-one", right_answer("pick-one")).text
    assert "It has no id to reply to." in html
    assert "nothing comes back" in html


def test_half_of_several_says_that_there_is_more(client):
    said = feedback(client, "pick-several", right_answer("pick-several")[:1])

    assert "There is more to select. You left out 1 right option. A clue: It names what is asked." in said


def test_the_page_is_the_same_whichever_option_is_right(client, lessons_dir):
    def page():
        # Django masks the CSRF token anew for each page.
        return re.sub(r'csrfmiddlewaretoken" value="\w+', "", client.get("/en/courses/basics/hello/").text)

    path = lessons_dir / "basics/01-hello/en.md"
    path.write_text(path.read_text().replace("No browser takes part.", "SECRET-REASON"))
    before = page()
    path.write_text(
        path.read_text().replace("[x] The server", "[ ] The server").replace("[ ] The user", "[x] The user")
    )
    assert page() == before
    assert "The user" in before
    assert "SECRET-REASON" not in before


def test_gaps_and_pairs_keep_their_keys_out_of_the_page(client):
    html = client.get(LESSON).text
    for secret in ("is_error", "ToolError", "Often a typo", "validated before your code"):
        assert secret not in html


@pytest.mark.parametrize("kind", ["order", "match"])
def test_items_never_start_in_the_order_of_the_key(kind):
    for ids in [*permutations("ab"), *permutations("abcd")]:
        quiz = quiz_for(Question("q", kind, 1, "", tuple(Option(each, each) for each in ids)))
        assert tuple(option.id for option in quiz.options) != ids


def test_order_is_read_from_positions_when_the_items_cannot_move(client):
    first, second, third = right_answer("put-in-order")
    assert answer(client, "put-in-order", [third, first, second], position=[1, 1, 2]).status_code == 422
    assert "Correct." in answer(client, "put-in-order", [third, first, second], position=[3, 1, 2]).text


def test_what_is_typed_in_a_gap_is_kept_as_text(client):
    assert 'value="&quot;&gt;&lt;b&gt;"' in answer(client, "fill-gaps", ['"><b>', ""]).text
    answer(client, "fill-gaps", ['"><b>', "\x00x"])
    assert '"><b>' not in client.get(LESSON).text


def test_an_answer_to_an_option_since_removed_is_shown_as_unanswered():
    quiz = quiz_for(question("pick-one"), ["gone"])
    assert (quiz.state, quiz.error) == ("", "")


def test_a_final_wrong_answer_shows_the_right_one():
    quiz = quiz_for(question("pick-one"), wrong_answer("pick-one"), final=True)
    assert {option.text: option.state for option in quiz.options} == {"Yes": "wrong", "No": "missed"}


def test_a_tab_left_open_after_signing_out_saves_nothing(client, learner):
    response = answer(client, "pick-one", right_answer("pick-one"), learner=learner.storage_key)
    assert response.status_code == 403
    assert "You were signed out" in response.text
    assert not Answer.objects.exists()


def test_wrong_method_and_unknown_question(client):
    assert client.get("/en/l/question-kinds/questions/pick-one/").status_code == 405
    assert answer(client, "nothing", ["x"]).status_code == 404


def test_a_preview_shows_every_question_and_posts_nothing():
    page = current_library().lesson("question-kinds").page("en")
    html = render_to_string("components/lesson_body.html", {"page": page})
    assert html.count('<form class="quiz"') == 6
    assert "hx-post" not in html


@pytest.mark.parametrize("question_id", KINDS)
def test_a_wrong_answer_from_an_old_tab_does_not_reopen_a_question(client, question_id):
    answer(client, question_id, right_answer(question_id))

    html = answer(client, question_id, wrong_answer(question_id)).text

    assert ("that answer stands" in html, "Try again" in html, Answer.objects.count()) == (True, False, 1)
    assert re.search(f'id="question-{question_id}"[^>]*data-state="right"', client.get(LESSON).text)


def test_an_answer_sent_again_shows_what_it_earned(client):
    assert ["+5 XP" in answer(client, "pick-one", right_answer("pick-one")).text for _ in range(2)] == [True, True]
    assert get_user_model().objects.get().xp_awards.count() == 2
