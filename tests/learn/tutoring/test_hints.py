import pytest
from django.contrib.auth.models import AnonymousUser
from django.template import RequestContext, Template

HINTS = ("makes the division fail", "Test for it before", "if b == 0:")


def shown(response):
    return [hint for hint in HINTS if hint in response.text]


def take(client, number, **headers):
    return client.post("/en/l/divide/hints/", {"number": number}, **headers)


def test_a_hint_is_not_in_the_page_until_it_is_taken(client, db):
    assert shown(client.get("/en/l/divide/", follow=True)) == []

    assert take(client, 1).url == "/en/l/divide/#hint-1"

    assert shown(client.get("/en/l/divide/", follow=True)) == [HINTS[0]]


def test_a_double_click_takes_one_hint_and_none_can_be_skipped(client, db):
    take(client, 1)

    assert shown(take(client, 1, HTTP_HX_REQUEST="true")) == [HINTS[0]]
    assert shown(take(client, 3, HTTP_HX_REQUEST="true")) == [*HINTS[:2]]


@pytest.mark.parametrize("number", ["", "0", "4", "one", "²"])
def test_there_is_no_such_hint(client, db, number):
    assert take(client, number).status_code == 404


def test_the_panel_costs_an_anonymous_reader_no_query(rf, db, divide, model, django_assert_num_queries):
    request = rf.get("/")
    request.user = AnonymousUser()

    with django_assert_num_queries(0):
        html = Template("{% load tutoring %}{% tutor_panel lesson %}").render(
            RequestContext(request, {"lesson": divide})
        )

    assert "Show hint 1 of 3" in html
