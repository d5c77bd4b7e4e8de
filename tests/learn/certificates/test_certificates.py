import json
import shutil

import pytest
from django.urls import reverse

from academy.accounts.deletion import delete_users
from academy.accounts.models import User
from academy.content.library import current_library
from academy.learn.account.actions import merge_guest
from academy.progress.hints import reveal_solution
from academy.progress.rewards import complete
from tests.accounts.support import browser_of
from tests.reports.support import answer_hello, check, june, lesson


def finish_basics(user, day=3):
    answer_hello(user, june(1), 1)
    check(user, "divide", june(2), "zero", "zero", "zero")
    reveal_solution(user, lesson("divide"), now=june(2, 13))
    check(user, "divide", june(2, 14), "pass")
    assert not user.certificates.exists()
    check(user, "withdraw", june(day), "pass")
    return user.certificates.get()


def publish(user, name="Ana <Núñez>"):
    url = reverse("my_certificate", args=[user.certificates.get().pk])
    return browser_of(user).post(url, {"name": name}, follow=True).context["address"]


def test_it_is_earned_with_the_last_lesson_and_says_what_was_done(learner):
    certificate = finish_basics(learner)
    assert (certificate.earned_at, certificate.totals) == (june(3), {"lessons": 3, "exercises": 2, "solutions": 1})
    assert reverse("my_certificate", args=[certificate.pk]) in browser_of(learner).get("/en/courses/basics/").text


def test_the_path_is_earned_with_its_last_course(learner):
    finish_basics(learner)
    complete(learner, "question-kinds", june(9))
    path = learner.certificates.get(course_id="")
    assert (path.earned_at, [part["id"] for part in path.parts]) == (june(9), ["basics", "extras"])
    assert path.totals == {"lessons": 4, "exercises": 2, "solutions": 1}
    assert "The whole path" in browser_of(learner).get(reverse("my_certificate", args=[path.pk])).text


def test_nothing_that_happens_to_the_course_undoes_it(learner, lessons_dir, client):
    finish_basics(learner)
    address, title = publish(learner), lesson("divide").title.en
    shutil.rmtree(lessons_dir / "basics")
    current_library().refresh()
    page = client.get(address).text
    assert (title in page, "June 3, 2026" in page) == (True, True)


def test_a_course_that_loses_its_last_lesson_is_finished(learner, lessons_dir):
    complete(learner, "hello", june(1))
    complete(learner, "divide", june(2))
    shutil.rmtree(lessons_dir / "basics" / "03-withdraw")
    current_library().refresh()
    assert "June 2, 2026" in browser_of(learner).get(reverse("my_certificates")).text


def test_it_is_public_only_while_its_owner_says_so(learner, author, client):
    own = reverse("my_certificate", args=[finish_basics(learner).pk])
    assert browser_of(author).post(own, {"name": "Mine"}).status_code == 404
    address = publish(learner)
    page = client.get(address.lower()).text
    assert ("Ana &lt;Núñez&gt;" in page, learner.email in page, "noindex" in page) == (True, False, True)
    browser_of(learner).post(own, {"choice": "withdraw"})
    assert client.get(address).status_code == 404
    assert [publish(learner), publish(learner)] == [address, address]


def test_another_name_gets_another_address(learner, client):
    finish_basics(learner)
    assert [client.get(address).status_code for address in (publish(learner), publish(learner, "Bo"))] == [404, 200]


def test_a_private_courses_public_page_names_no_lesson(learner, client):
    finish_basics(learner)
    learner.certificates.update(is_private=True)
    assert lesson("divide").title.en not in client.get(publish(learner)).text


def test_a_guest_earns_one_and_needs_an_account_to_publish_it(guest):
    finish_basics(guest)
    assert publish(guest) is None


@pytest.mark.parametrize(("published", "day"), [(False, 3), (True, 5)])
def test_a_merge_keeps_the_earlier_one_unless_the_other_is_published(guest, learner, published, day):
    finish_basics(guest, day=3)
    finish_basics(learner, day=5)
    if published:
        publish(learner)
    merge_guest(guest, learner)
    assert learner.certificates.get().earned_at == june(day)


def test_two_halves_of_a_course_earn_one_when_they_are_merged(guest, learner):
    complete(guest, "hello", june(4))
    for lesson_id in ("divide", "withdraw"):
        complete(learner, lesson_id, june(2))
    merge_guest(guest, learner)
    assert learner.certificates.get().earned_at == june(4)


def test_it_is_exported_and_deleted_with_the_account(learner, client):
    finish_basics(learner)
    address = publish(learner)
    [exported] = json.loads(browser_of(learner).get(reverse("account_export")).getvalue())["certificates"]
    assert (exported["course_id"], exported["name"]) == ("basics", "Ana <Núñez>")
    delete_users(User.objects.filter(pk=learner.pk))
    assert client.get(address).status_code == 404
