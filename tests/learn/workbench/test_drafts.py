import pytest

from academy.accounts.models import User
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
