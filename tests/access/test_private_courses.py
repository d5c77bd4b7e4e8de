"""A course with `audience: assigned` exists only for staff and for the cohorts that it is assigned to."""

import re
import shutil

import pytest
from django.utils import timezone

from academy.accounts import cohorts
from academy.accounts.models import Cohort, Membership
from academy.content.library import current_library
from tests.access.routes import all_routes
from tests.mcp_server.support import Caller
from tests.progress.support import lock_course

QUERIES = {"search": "?q=divide", "playground": "?lesson=hello&sample=0", "playground_job": "?lesson=hello&sample=0"}
# What differs between any two replies.
NOISE = re.compile(r'nonce="[^"]*"|value="[^"]*"|"X-CSRFToken": ?"\w+"|[\w-]{32,}|data-now="[^"]*"')
LESSON = "/en/courses/basics/divide/"


@pytest.fixture
def walk(address, visit):
    def replies(user):
        for route in all_routes():
            if route.policy in ("everyone", "guests and accounts", "whoever has saved work"):
                path = address(route) + QUERIES.get(route.name, "")
                reply = visit(user, "GET", path)
                reply = visit(user, "POST", path) if reply.status_code == 405 else reply
                if route.name != "account_export":  # It holds the time.
                    yield route.name, (reply.status_code, reply.get("Location"), NOISE.sub("", reply.body))

    return lambda user: dict(replies(user))


@pytest.fixture
def private(lessons_dir):
    lock_course(lessons_dir, "basics", audience="assigned", public_text=True)


@pytest.fixture
def cohort(db):
    cohort = Cohort.objects.create(name="Insiders")
    cohort.assignments.create(course_id="basics")
    return cohort


@pytest.mark.parametrize("who", ["visitor", "learner"])
def test_every_reply_is_as_if_the_course_did_not_exist(who, walk, cast, private, lessons_dir):
    Membership.objects.create(user=cast["learner"])
    beside_it = walk(cast[who])

    shutil.rmtree(lessons_dir / "basics")
    current_library().refresh()
    without_it = walk(cast[who])

    assert [name for name in beside_it if beside_it[name] != without_it[name]] == []
    assert beside_it["lesson"][0] == beside_it["lesson_image"][0] == 404


def test_an_assignment_opens_it_until_the_learner_leaves(client, private, cohort, learner):
    client.force_login(learner)
    assert client.get(LESSON).status_code == 404

    cohorts.join(cohort, learner)
    assert client.get(LESSON).status_code == 200
    assert "Dividing by zero" in client.get("/en/search/?q=divide").text
    assert "/courses/basics/" in client.get("/en/").text
    assert not Caller(learner).call("read_lesson", lesson_id="divide")["isError"]

    cohorts.leave(cohort, learner.pk, now=timezone.now())
    assert client.get(LESSON).status_code == 404


def test_an_invitation_does_not_open_it(client, private, cohort, learner):
    cohort.invitations.create(user=learner, email=learner.email)
    client.force_login(learner)

    assert "/courses/basics/" not in client.get("/en/").text


def test_a_page_rendered_for_staff_is_not_served_to_others(client, lessons_dir, author):
    public, private = current_library().courses[:2]
    lock_course(lessons_dir, private.directory.name, audience="assigned")
    last = f"/en/courses/{public.id}/{public.lessons[-1].id}/"

    client.force_login(author)
    assert f"/courses/{private.id}/" in client.get(last).text
    client.logout()
    assert f"/courses/{private.id}/" not in client.get(last).text


def test_no_page_of_it_may_be_kept_offline(client, private, cohort, learner):
    cohorts.join(cohort, learner)
    client.force_login(learner)

    reply = client.get(LESSON)

    assert "X-Shared-Page" not in reply
    assert reply["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    "line",
    ["audience: asigned", "audiencia: asignado", "audeince: assigned", "audience = assigned", " audience: Assigned "],
)
def test_a_slip_does_not_show_its_title(line, client, lessons_dir, db):
    page = lessons_dir / "basics" / "en.md"
    page.write_text(page.read_text().replace("---\n", f"---\n{line}\n", 1))
    current_library().refresh()

    assert client.get("/en/courses/basics/").status_code == 404


def test_it_stays_private_while_git_replaces_its_files(client, private, lessons_dir, db):
    for page in (lessons_dir / "basics").glob("*.md"):
        page.unlink()
    current_library().refresh()

    assert client.get(LESSON).status_code == 404
