"""A request that cannot be read reaches no view."""

import io

import pytest
from django.test import Client

from academy.progress.models import Draft

pytestmark = pytest.mark.django_db

FORM = "application/x-www-form-urlencoded"
PARTS = "multipart/form-data; boundary=b"
SOURCE = b'--b\r\nContent-Disposition: form-data; name="source"\r\n\r\n'


def save(body, content_type=FORM, *, language="en", **environ):
    """Not through `post`, which would encode the body in whatever charset its type names."""
    sent = {"CONTENT_TYPE": content_type, "CONTENT_LENGTH": str(len(body)), "wsgi.input": io.BytesIO(body)}
    return Client().generic("POST", f"/{language}/drafts/divide/", **sent | environ)


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (b"source=a%C3%B1o", FORM),
        ("source=año".encode(), f"{FORM}; charset=UTF-8"),
        (SOURCE + "año\r\n--b--\r\n".encode(), PARTS),
    ],
)
def test_a_whole_form_is_stored(body, content_type):
    assert save(body, content_type).status_code == 200
    assert Draft.objects.get().source == "año"


@pytest.mark.parametrize(
    ("body", "content_type", "environ"),
    [
        (b"source=def div", FORM, {"CONTENT_LENGTH": "500"}),
        (SOURCE + b"def div", PARTS, {}),
        (b"source=a%F1o", FORM, {}),
        (b"source=a\xf1o", FORM, {}),
        (b"source=a", f"{FORM}; charset=utf-7", {}),
        (b"source=a", f"{FORM}; charset=latin-1", {}),
        (SOURCE + b"+2AA-\r\n--b--", f"{PARTS}; charset=utf-7", {}),
        (SOURCE + b"a\r\n--b--", f"{PARTS}; charset=hex", {}),
        (SOURCE + b"a\r\n--b--", "multipart/form-data", {}),
        (b"source=a" + b"&a=1" * 1001, FORM, {}),
        (b"source=a", FORM, {"QUERY_STRING": "a=1&" * 1001}),
        (b"source=a", FORM, {"HTTP_ACCEPT": "text/html;a*=bogus''%ff"}),
    ],
    ids=lambda value: repr(value)[:50],
)
def test_a_short_or_undecodable_request_stores_nothing(body, content_type, environ):
    response = save(body, content_type, **environ)
    assert response.status_code == 400
    assert "incomplete or garbled" in response.text
    assert not Draft.objects.exists()


@pytest.mark.parametrize(("content_type", "limit"), [(FORM, "2.5\xa0MB"), (PARTS, "10.0\xa0MB")])
def test_a_large_body_is_refused_by_its_declared_length(content_type, limit):
    response = save(b"", content_type, CONTENT_LENGTH="300000000")
    assert response.status_code == 413
    assert limit in response.text


def test_only_files_may_use_the_larger_limit():
    response = save(SOURCE + b"#" * 3_000_000 + b"\r\n--b--", PARTS)
    assert response.status_code == 413
    assert "2.5\xa0MB" in response.text


def test_a_browser_gets_a_page_and_a_script_a_sentence_in_their_language(django_assert_num_queries):
    with django_assert_num_queries(0):
        page = save(b"source=%ff", language="es", HTTP_ACCEPT="text/html")
    sentence = save(b"source=%ff", language="es")
    assert sentence["Content-Type"] == "text/plain; charset=utf-8"
    assert "no se ha guardado nada" in sentence.text
    assert f"data-reason>{sentence.text}</p>" in page.text
