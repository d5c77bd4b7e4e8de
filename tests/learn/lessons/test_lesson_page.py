import json
import re

import pytest
from django.contrib.auth import get_user_model
from django.contrib.sessions.models import Session
from django.utils import timezone

from academy.progress.models import Completion

pytestmark = pytest.mark.django_db

DIVIDE = "/en/courses/basics/divide/"
HELLO = "/en/courses/basics/hello/"


def test_says_where_the_lesson_stands(client):
    html = client.get("/en/courses/extras/question-kinds/").text
    for fact in ("Six kinds of question", "Answer one of each.", "Lesson 1 of 1", "Step 4 of 4", "7 min"):
        assert fact in html


def test_links_to_the_lessons_on_either_side(client):
    html = client.get(DIVIDE).text
    assert f'href="{HELLO}" rel="prev"' in html
    assert 'href="/en/courses/basics/withdraw/" rel="next"' in html


def test_outline_ticks_what_is_done_and_marks_the_place(client, learner):
    Completion.objects.create(user=learner, lesson_id="hello", created_at=timezone.now())
    client.force_login(learner)
    html = client.get(DIVIDE).text
    assert f'<a href="{HELLO}" data-done>' in html
    assert f'<a href="{DIVIDE}" aria-current="page">' in html


def test_faq_joins_the_lessons_data_to_the_authors_entries(client):
    html = client.get(HELLO).text
    course, faq = json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])
    answers = {entry["name"]: entry["acceptedAnswer"]["text"] for entry in faq["mainEntity"]}
    assert (course["@type"], faq["@type"]) == ("Course", "FAQPage")
    assert "About 5 minutes" in answers["How long does it take?"]
    assert "A tool is a function" in answers["What will I learn?"]
    assert "awaits it" in answers["Can a tool be async?"]
    assert all(f"<summary>{question}</summary>" in html for question in answers)


def test_samples_open_in_the_playground(client):
    assert 'href="/en/playground/?lesson=hello&amp;sample=0"' in client.get(HELLO).text


def test_reading_writes_no_row_and_starts_no_session(client, django_assert_num_queries):
    with django_assert_num_queries(0):
        response = client.get(DIVIDE)
    assert "sessionid" not in response.cookies
    assert not get_user_model().objects.exists()
    assert not Session.objects.exists()


def test_language_switch_keeps_the_page(client):
    assert 'href="/es/courses/basics/divide/" hreflang="es"' in client.get(DIVIDE).text
    assert "Lección 2 de 3" in client.get("/es/courses/basics/divide/").text


def test_names_its_canonical_address_and_translations(client, settings):
    settings.PUBLIC_URL = "https://academy.example.org"
    html = client.get(f"{HELLO}?utm_source=feed").text
    assert f'rel="canonical" href="https://academy.example.org{HELLO}"' in html
    assert 'hreflang="es" href="https://academy.example.org/es/courses/basics/hello/"' in html
    assert 'property="og:title" content="Hello, server"' in html


def test_an_untranslated_lesson_says_so(client, lessons_dir):
    (lessons_dir / "basics/01-hello/es.md").unlink()
    html = client.get("/es/courses/basics/hello/").text
    assert "aún no está traducida" in html
    assert f'rel="canonical" href="http://testserver{HELLO}"' in html


def test_a_title_stays_text_everywhere(client, lessons_dir):
    path = lessons_dir / "basics/01-hello/en.md"
    path.write_text(path.read_text().replace("title: Hello, server", "title: A </script><b> & more"))
    html = client.get(HELLO).text
    assert "<title>A &lt;/script&gt;&lt;b&gt; &amp; more · MCP Academy</title>" in html
    assert "</script><b>" not in html


@pytest.mark.parametrize("path", ["/en/l/divide/", "/en/courses/old/divide/", "/en/courses/a/b/divide/"])
def test_any_address_that_ends_in_the_id_leads_to_the_lesson(client, path):
    assert client.get(f"{path}?attempt=3").url == f"{DIVIDE}?attempt=3"


def test_a_renamed_and_moved_lesson_keeps_its_links_and_its_tick(client, learner, lessons_dir):
    Completion.objects.create(user=learner, lesson_id="hello", created_at=timezone.now())
    client.force_login(learner)
    assert client.get(HELLO).status_code == 200
    (lessons_dir / "basics/01-hello").rename(lessons_dir / "extras/02-greetings")
    response = client.get(HELLO, follow=True)
    assert response.redirect_chain == [("/en/courses/extras/hello/", 301)]
    assert '<a href="/en/courses/extras/hello/" data-done' in response.text


@pytest.mark.parametrize("path", ["/en/l/nothing/", "/en/courses/basics/nothing/", "/en/courses/nothing/"])
def test_an_unknown_id_is_not_found(client, path):
    assert client.get(path).status_code == 404


def test_an_svg_is_served_where_it_cannot_run_script(client, lessons_dir):
    (lessons_dir / "basics/01-hello/flow.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    response = client.get("/media/lessons/hello/flow.svg")
    assert response["Content-Type"] == "image/svg+xml"
    assert response["Content-Security-Policy"].startswith("default-src 'none'")
    assert response["Content-Security-Policy"].endswith("sandbox")
    assert client.get("/media/lessons/hello/flow.svg", headers={"If-None-Match": response["ETag"]}).status_code == 304


@pytest.mark.parametrize("name", ["solution.py", "en.md", "missing.png", "../01-hello/other.png", "%00.png"])
def test_only_a_lessons_own_images_are_served(client, lessons_dir, name):
    (lessons_dir / "basics/01-hello/other.png").write_bytes(b"png")
    assert client.get(f"/media/lessons/divide/{name}").status_code == 404
