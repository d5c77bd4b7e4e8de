import pytest
from django.utils import timezone

from academy.content.library import current_library
from academy.grading.verdict import Verdict
from academy.progress.checks import check_attempt
from academy.progress.models import SolutionReveal
from tests.learn.workbench.support import post

pytestmark = pytest.mark.django_db
SOLUTION, ATTEMPTS = "/en/workbench/divide/solution/", "/en/workbench/divide/attempts/"
SECRET = "Send any other number"


@pytest.fixture
def attempt(monkeypatch, learner, client):
    """Records an attempt of the signed-in learner's, which passes if its code is "right"."""
    client.force_login(learner)
    monkeypatch.setattr(
        "academy.progress.grader.grade", lambda files, source, **_: Verdict("passed" if source == "right" else "failed")
    )
    lesson = current_library().lesson("divide")
    return lambda source: check_attempt(learner, lesson, source, language="en", key="", now=timezone.now()).attempt


def test_the_solution_is_nowhere_until_it_is_earned(client, attempt):
    attempt("wrong")

    for response in (client.get("/en/l/divide/", follow=True), client.get(SOLUTION), post(client, SOLUTION)):
        assert SECRET not in response.text
    client.logout()
    assert "Try it first" in post(client, SOLUTION).text


def test_revealing_names_its_cost_and_needs_a_post(client, attempt):
    for number in range(3):
        attempt(f"wrong {number}")

    offer = client.get(SOLUTION).text
    assert "10 XP less" in offer
    assert SECRET not in offer
    assert not SolutionReveal.objects.exists()
    assert SECRET in post(client, SOLUTION).text
    assert SECRET in client.get(SOLUTION).text


def test_after_a_pass_comparing_is_free(client, attempt):
    attempt("right")

    assert SECRET in client.get(SOLUTION).text
    assert not SolutionReveal.objects.exists()


def test_every_attempt_can_be_found_and_reopened_by_its_owner_alone(client, attempt, author):
    oldest, *_ = [attempt(f"try {number}") for number in range(11)]
    url = f"{ATTEMPTS}{oldest.pk}/"

    assert url not in client.get(ATTEMPTS).text
    assert url in client.get(ATTEMPTS, {"page": 2}).text
    assert client.get(url).json()["source"] == "try 0"
    client.force_login(author)
    assert client.get(url).status_code == 404
    client.logout()
    assert client.get(url).status_code == 404
    assert "Each Check is kept here" in client.get(ATTEMPTS).text
