import re

import pytest
from django.contrib.sessions.models import Session
from django.http import HttpResponse
from django.test import Client
from django.utils import timezone

from academy.learn.lookup import find_lesson
from academy.learn.offline.views import SHARED_HEADER
from academy.progress.models import Completion

pytestmark = pytest.mark.django_db

DIVIDE = "/en/courses/basics/divide/"
TICK = '<a href="/en/courses/basics/hello/" data-done>'


def tokens(response):
    return set(re.findall(r'csrfmiddlewaretoken" value="(\w+)', response.text))


def test_strangers_share_fragments_but_not_a_token():
    first, second = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    theirs, ours = first.get(DIVIDE), second.get(DIVIDE)
    assert not tokens(theirs) & tokens(ours)
    assert (ours[SHARED_HEADER], ours["Cache-Control"]) == ("1", "private, no-cache")
    (their_token, *_), (our_token, *_) = tokens(theirs), tokens(ours)
    form = re.search(r'class="quiz"[^>]* action="([^"]+)', ours.text)[1]
    assert second.post(form, {"csrfmiddlewaretoken": their_token}).status_code == 403
    assert second.post(form, {"csrfmiddlewaretoken": our_token}).status_code == 422


def test_a_persons_page_is_for_them_alone(client, learner, author):
    client.force_login(learner)
    client.get(DIVIDE)
    again = client.get(DIVIDE)
    assert learner.email in again.text
    assert SHARED_HEADER not in again
    assert again["Cache-Control"] == "no-store"
    assert learner.email not in Client().get(DIVIDE).text
    client.force_login(author)
    assert learner.email not in client.get(DIVIDE).text


def test_a_write_from_anywhere_shows_at_once(client, learner):
    client.force_login(learner)
    assert TICK not in client.get(DIVIDE).text
    Completion.objects.create(user=learner, lesson_id="hello", created_at=timezone.now())
    assert TICK in client.get(DIVIDE).text


@pytest.mark.parametrize("ending", ["session", "password"])
def test_an_ended_session_no_longer_gets_its_page(client, learner, ending):
    client.force_login(learner)
    client.get(DIVIDE)
    if ending == "session":
        Session.objects.all().delete()
    else:
        learner.set_password("another")
        learner.save()
    assert learner.email not in client.get(DIVIDE).text


def test_a_lesson_that_is_published_during_a_request_leaves_no_old_fragment(client, lessons_dir, monkeypatch):
    def find_and_be_overtaken(library, lesson_id):
        found = find_lesson(library, lesson_id)
        with library.changing():
            path = lessons_dir / "basics/01-hello/en.md"
            path.write_text(re.sub("(?m)^title: .*", "title: A newer title", path.read_text()))
        return found

    with monkeypatch.context() as patch:
        patch.setattr("academy.learn.lessons.views.find_lesson", find_and_be_overtaken)
        client.get("/en/courses/basics/hello/")
    assert "<h1>A newer title</h1>" in client.get("/en/courses/basics/hello/").text


def test_an_edited_lesson_shows_at_once(client, lessons_dir):
    client.get("/en/courses/basics/hello/")
    path = lessons_dir / "basics/01-hello/en.md"
    path.write_text(path.read_text().replace("The decorator", "That one line"))
    assert "That one line" in client.get("/en/courses/basics/hello/").text


def test_a_view_marked_reusable_answers_as_it_did(rf, learner):
    from academy.learn.caching.middleware import reusable

    request = rf.get("/")
    request.user = learner
    response = reusable(lambda request, name: HttpResponse(name))(request, name="Ana")
    assert (response.text, SHARED_HEADER in response) == ("Ana", False)
