import re

import pytest

from academy.accounts.models import User
from academy.progress.drafts import MAX_REPLACED
from academy.progress.models import Draft
from tests.learn.workbench.support import post

pytestmark = pytest.mark.django_db
URL = "/en/drafts/divide/"


def test_reading_makes_no_guest_and_writing_does(client):
    assert client.get(URL).json() == {"owner": "", "source": None, "version": 0, "rivals": []}
    assert not User.objects.exists()

    saved = post(client, URL, source="# ñ\r\n", owner="", version=0).json()

    assert saved == {"owner": User.objects.get().storage_key, "source": "# ñ\n", "version": 1, "rivals": []}
    assert client.get("/es/drafts/divide/").json() == saved
    assert "# ñ\n</textarea>" in client.get("/es/l/divide/", follow=True).text


def test_a_stale_save_keeps_both_texts_until_one_is_picked(client):
    post(client, URL, source="phone", version=0)
    (rival,) = post(client, URL, source="laptop", version="not a number").json()["rivals"]
    assert rival["source"] == "phone"

    picked = post(client, URL, source="phone", version=2, seen=[rival["id"], "²"]).json()

    assert (picked["source"], picked["rivals"]) == ("phone", [])


@pytest.mark.parametrize("signed_in", [True, False])
def test_another_persons_page_saves_nothing(client, learner, author, signed_in):
    if signed_in:
        client.force_login(learner)

    assert post(client, URL, source="theirs", owner=author.storage_key).status_code == 409
    assert not Draft.objects.exists()


def test_a_text_too_long_to_keep_is_refused_in_words(client):
    response = post(client, URL, source="x" * 200_001)

    assert response.status_code == 413
    assert "too long" in response.text


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("playground:own", 200),
        ("playground:hello:0", 200),
        ("playground:hello:00", 404),
        ("playground:hello:9", 404),
        ("playground:other", 404),
        ("hello", 404),
    ],
)
def test_only_editors_that_exist_have_drafts(client, name, status):
    assert post(client, f"/en/drafts/{name}/", source="x").status_code == status


def history(client):
    paths = re.findall(r'data-reopen="([^"]+)"', client.get(URL + "history/").text)
    return [client.get(path).json()["source"] for path in paths]


def test_the_history_has_what_was_reset_wiped_or_decided_against(client):
    post(client, URL, source="a\nb\nc", version=0, replaced="before a reset")
    post(client, URL, source="", version=1)
    (rival,) = post(client, URL, source="mine", version=2, rival="another tab's").json()["rivals"]
    post(client, URL, source="mine", version=3, seen=[rival["id"]])

    assert history(client) == ["another tab's", "a\nb\nc", "before a reset"]


def test_ordinary_typing_adds_nothing_to_the_history(client):
    for version, source in enumerate(["a\nb\nc", "a\nb\ncd", "a\nb", "x = 1\na\nb"]):
        post(client, URL, source=source, version=version)

    assert history(client) == []


def test_the_history_keeps_its_newest_texts(client):
    for number in range(MAX_REPLACED + 2):
        post(client, URL, source="", replaced=str(number))

    assert history(client) == [str(number) for number in range(MAX_REPLACED + 1, 1, -1)]


def test_long_versions_come_only_when_asked_for_and_only_to_their_owner(client, learner):
    for number in range(21):
        reply = post(client, URL, source=f"{number:02}" * 100_000, version=0)
    newest = reply.json()["rivals"][0]

    assert len(reply.content) < 210_000
    assert client.get(f"{URL}rivals/{newest['id']}/").json() == {"source": "19" * 100_000}
    client.force_login(learner)
    assert client.get(f"{URL}rivals/{newest['id']}/").status_code == 404
