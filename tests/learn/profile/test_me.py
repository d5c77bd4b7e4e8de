import re
from datetime import UTC, date, datetime

import pytest
import time_machine

from academy.accounts.models import User
from academy.content.library import current_library
from academy.learn.profile.overview import WEEKS, calendar_weeks
from academy.progress.models import Completion
from academy.progress.streaks import ActiveDay
from tests.progress.support import LAB, NOON, at, fail, lock_course, submit


def lesson(id):
    return current_library().lesson(id)


@pytest.mark.parametrize(("path", "words"), [("/en/me/", "0 XP"), ("/es/review/", "nada que repasar")])
def test_a_reader_is_invited_in_and_no_row_is_written(client, db, path, words):
    response = client.get(path)
    assert words in response.text
    assert "no-store" in response["Cache-Control"]
    assert not User.objects.exists()


def test_the_page_shows_the_total_the_courses_and_the_attempts(client, guest):
    client.force_login(guest)
    attempt = submit(guest, lesson("divide"), "pass").attempt
    page = client.get("/en/me/").text
    assert set(re.findall(r">(\d+) XP\b", page)) == {"30"}
    assert "1 of 3" in page
    assert "Continue: Lab: withdraw" in page
    assert f"/en/me/attempts/{attempt.pk}/" in page


def test_a_finished_course_earns_its_badge(client, learner):
    client.force_login(learner)
    submit(learner, lesson("divide"), "pass")
    Completion.objects.create(user=learner, lesson_id="question-kinds", created_at=NOON)
    assert [course.id for course in client.get("/en/me/").context["overview"].badges] == ["extras"]


def test_the_calendar_and_the_counter_agree_on_the_learners_days(client, learner):
    learner.time_zone, learner.time_zone_known = "America/Argentina/Buenos_Aires", True
    learner.save()
    late = datetime(2026, 6, 3, 1, 30, tzinfo=UTC)
    submit(learner, lesson("divide"), "pass", at(hours=1))
    submit(learner, lesson("withdraw"), "pass", late)
    with time_machine.travel(late):
        client.force_login(learner)
        page = client.get("/en/me/").text
    assert re.findall(r'is-goal[^>]*data-day="([\d-]+)"', page) == ["2026-06-01", "2026-06-02"]
    assert "2 days" in page


def test_the_calendar_runs_from_a_monday_to_today():
    today = date(2026, 6, 3)
    weeks = calendar_weeks([ActiveDay(date(2026, 6, 1))], [date(2026, 6, 2)], {date(2026, 6, 1): 5}, today)
    assert (len(weeks), {week.squares[0].day.weekday() for week in weeks}) == (WEEKS, {0})
    assert [(square.state, square.xp) for square in weeks[-1].squares] == [("active", 5), ("frozen", 0), ("idle", 0)]


def test_lives_that_are_off_are_not_mentioned(client, learner, settings):
    settings.LIVES_ENABLED = False
    client.force_login(learner)
    fail(learner, lesson("withdraw"))
    assert "Lives" not in client.get("/en/me/").text


def test_an_attempt_is_reopened_as_text_by_its_owner_alone(client, learner, guest):
    url = f"/en/me/attempts/{submit(learner, LAB, 'fail <script>x</script>').attempt.pk}/"
    assert client.get(url).status_code == 404
    client.force_login(guest)
    assert client.get(url).status_code == 404
    client.force_login(learner)
    page = client.get(url).text
    assert "fail &lt;script&gt;" in page
    assert "<script>x" not in page


def test_a_locked_course_shows_the_learners_code_and_not_the_verdict(client, learner, lessons_dir):
    client.force_login(learner)
    url = f"/en/me/attempts/{submit(learner, lesson('divide'), 'fail mine').attempt.pk}/"
    assert "Words" in client.get(url).text
    lock_course(lessons_dir, "basics")
    page = client.get(url).text
    assert ("fail mine" in page, "Words" in page) == (True, False)


def test_every_attempt_is_listed_page_by_page(client, learner):
    client.force_login(learner)
    fail(learner, lesson("divide"), 31)
    pages = [client.get("/en/me/attempts/", {"page": page}).context["attempts"] for page in ("x", 2)]
    assert list(map(len, pages)) == [30, 1]
