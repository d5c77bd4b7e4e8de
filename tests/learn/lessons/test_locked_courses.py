import pytest

from academy.accounts.models import Membership

pytestmark = pytest.mark.django_db

HELLO = "/en/courses/basics/hello/"
TEXT = "The decorator publishes"


@pytest.fixture
def lock(lessons_dir):
    def lock(settings):
        path = lessons_dir / "basics/en.md"
        path.write_text(path.read_text().replace("order: 1", f"order: 1\n{settings}"))

    (lessons_dir / "basics/01-hello/figure.png").write_bytes(b"png")
    return lock


@pytest.mark.parametrize(("audience", "way_in"), [("members", "grants membership"), ("signed-in", "Sign in to take")])
def test_a_locked_lesson_shows_its_outline_and_how_to_get_in(client, lock, audience, way_in):
    lock(f"audience: {audience}")
    response = client.get(HELLO)
    assert response.status_code == 403
    assert way_in in response.text
    assert "/en/courses/basics/divide/" in response.text
    assert TEXT not in response.text
    assert "Who runs" not in response.text


def test_locked_text_is_closed_on_every_route(client, learner, lock):
    client.force_login(learner)
    assert TEXT in client.get(HELLO).text
    lock("audience: members")
    assert TEXT not in client.get(HELLO).text
    assert client.get("/media/lessons/hello/figure.png").status_code == 403
    assert client.post("/en/l/hello/questions/who-runs/", {"answer": "x"}).status_code == 403
    assert HELLO not in client.get("/en/search/?q=decorator").text
    assert HELLO not in client.get("/sitemap.xml").text


def test_membership_opens_and_closes_a_lesson_at_once(client, learner, lock):
    lock("audience: members")
    client.force_login(learner)
    membership = Membership.objects.create(user=learner)
    assert TEXT in client.get(HELLO).text
    assert HELLO in client.get("/en/search/?q=decorator").text
    assert client.get("/media/lessons/hello/figure.png").status_code == 200
    membership.delete()
    assert client.get(HELLO).status_code == 403


def test_public_text_locks_only_the_practice_and_the_faq_says_so(client, lock):
    lock("audience: members\npublic_text: true")
    assert TEXT in client.get(HELLO).text
    html = client.get("/en/courses/basics/divide/").text
    assert "The exercises and the tutor are for members." in html
    assert "The practice is for members" in html
    assert 'id="source"' not in html
    assert 'id="tutor"' not in html
