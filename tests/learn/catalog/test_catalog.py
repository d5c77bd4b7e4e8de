import json
import re
from xml.etree import ElementTree

import pytest
from django.test import Client
from django.utils import timezone

from academy.content.library import current_library
from academy.grading.wire import exchanges, request_line
from academy.learn.catalog import showcase
from academy.learn.catalog.search import excerpt
from academy.progress.models import Completion
from academy.sandbox.jobs import Job, Plan, Send

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("accepted", "home"), [("es-MX,es;q=0.9,en;q=0.5", "/es/"), ("en-GB", "/en/"), ("ja", "/en/")])
def test_the_root_follows_the_browsers_language(client, accepted, home):
    assert client.get("/", headers={"Accept-Language": accepted}).url == home


def test_a_remembered_language_beats_the_browsers(client):
    client.cookies["django_language"] = "es"
    assert client.get("/", headers={"Accept-Language": "en"}).url == "/es/"


def test_counts_are_true_and_courses_are_grouped_by_level(client):
    html = client.get("/en/").text
    for count in ("<b>2</b> courses", "<b>4</b> lessons", "<b>2</b> graded exercises"):
        assert count in html
    places = [html.index(words) for words in (">Beginner<", ">The basics</a>", ">Intermediate<", ">Extras</a>")]
    assert places == sorted(places)
    assert "Best taken after: <span>The basics</span>" in html
    assert 'href="/en/courses/basics/hello/">Start' in html


def test_a_returning_learner_continues_and_sees_progress(client, guest):
    Completion.objects.create(user=guest, lesson_id="hello", created_at=timezone.now())
    client.force_login(guest)
    for path, progress in [("/en/", "1 of 4 lessons done"), ("/en/courses/basics/", "1 of 3 lessons done")]:
        html = client.get(path).text
        assert 'href="/en/courses/basics/divide/">Continue' in html
        assert progress in html


def test_a_site_with_no_courses_says_so(client, settings, tmp_path):
    settings.LESSONS_DIR = tmp_path
    assert "No course has been published yet." in client.get("/en/").text


def test_a_course_keeps_its_address_when_its_folder_is_renamed(client, lessons_dir):
    (lessons_dir / "basics").rename(lessons_dir / "first-steps")
    assert client.get("/en/courses/basics/").status_code == 200
    assert client.get("/en/courses/first-steps/").url == "/en/courses/basics/"


def test_the_landing_page_shows_what_the_sdk_really_replies(pool):
    plan = Plan("call", (Send(request_line("tools/call", showcase.CALL, id=1)),))
    (transcript,) = pool.run(Job(showcase.SOURCE, (plan,)))
    (exchange,) = exchanges(transcript.events)
    result = json.loads(exchange.received)["result"]
    assert {name: result[name] for name in showcase.RESULT} == showcase.RESULT


def test_search_ignores_accents_and_marks_what_it_found(client):
    html = client.get("/es/search/?q=FUNCION").text
    assert 'href="/es/courses/basics/hello/#' in html
    assert "<mark>función</mark>" in html


@pytest.mark.parametrize("query", ["<zzz>", "(((", "\x00", "z" * 5000])
def test_search_says_when_it_finds_nothing(client, query):
    html = client.get("/en/search/", {"q": query}).text
    assert "No lesson mentions" in html
    assert "<zzz>" not in html


def test_an_excerpt_is_cut_around_the_match_and_stays_text():
    html = excerpt("before " * 50 + "the <id> válido " + "after " * 80, "valido")
    assert html.startswith("… before")
    assert html.endswith("after …")
    assert "&lt;id&gt; <mark>válido</mark>" in html


def test_the_glossary_gives_each_term_in_both_languages(client, lessons_dir):
    folder = lessons_dir / "glossary"
    folder.mkdir(exist_ok=True)
    (folder / "en.md").write_text("## Tool\n\nA function to call.\n")
    (folder / "es.md").write_text("## Herramienta <!-- term tool -->\n\nAlgo que se puede llamar.\n")
    html = client.get("/es/glossary/").text
    assert '<a href="#tool">Herramienta</a> <span lang="en">Tool</span>' in html
    assert "Algo que se puede llamar." in html


def test_search_finds_a_course_and_its_lessons_by_its_title(client, lessons_dir):
    path = lessons_dir / "basics/es.md"
    path.write_text(re.sub("title: .*", "title: Seguridad", path.read_text()))

    html = client.get("/es/search/?q=seguridad").text

    assert 'href="/es/courses/basics/"' in html
    assert 'href="/es/courses/basics/divide/"' in html


def test_search_finds_a_term_and_its_entry_links_to_the_lesson_that_teaches_it(client, lessons_dir):
    (lessons_dir / "glossary").mkdir(exist_ok=True)
    (lessons_dir / "glossary/en.md").write_text("## crash\n\nA sudden end.\n\n## zebra\n\nIn no lesson.\n")

    found, glossary = client.get("/en/search/?q=zebras").text, client.get("/en/glossary/").text

    assert 'href="/en/glossary/#zebra"' in found
    assert "No lesson mentions" not in found
    assert glossary.count("Learn it in") == 1
    assert 'href="/en/courses/basics/divide/"' in glossary


def test_a_term_is_not_taught_by_a_longer_term_that_holds_it(client, lessons_dir):
    (lessons_dir / "glossary").mkdir(exist_ok=True)
    (lessons_dir / "glossary/en.md").write_text("## zebra\n\nAn animal.\n\n## zebra crossing\n\nA path.\n")
    (lesson,) = lessons_dir.glob("basics/*divide/en.md")
    lesson.write_text(re.sub("title: .*", "title: Zebra crossings", lesson.read_text(), count=1))

    animal, _, path = client.get("/en/glossary/").text.partition('id="zebra-crossing"')

    assert ("Learn it in" in animal, "Learn it in" in path) == (False, True)


def test_search_points_to_results_in_another_language(client):
    assert 'href="/es/search/?q=excepci%C3%B3n"' in client.get("/en/search/?q=excepción").text.partition("<main")[2]
    assert "another language" not in client.get("/en/search/?q=exception").text


def test_search_and_the_glossary_show_nothing_of_a_course_that_is_closed_to_the_visitor(client, lessons_dir):
    (lessons_dir / "glossary").mkdir(exist_ok=True)
    (lessons_dir / "glossary/en.md").write_text("## crash\n\nA sudden end.\n")
    paths = ("/en/search/?q=basics", "/en/search/?q=divide", "/en/search/?q=excepción", "/en/glossary/")

    def shown():
        return [bool(re.search("/courses/basics/|another language", client.get(path).text)) for path in paths]

    assert all(shown())
    course = lessons_dir / "basics/en.md"
    course.write_text(course.read_text().replace("level:", "audience: members\nlevel:"))
    current_library().refresh()
    assert not any(shown())


def test_every_address_in_the_sitemap_opens(client):
    sitemap = ElementTree.fromstring(client.get("/sitemap.xml").content)
    addresses = [element.text for element in sitemap.findall(".//{*}loc")]
    assert "http://testserver/es/courses/basics/divide/" in addresses
    assert {client.get(address).status_code for address in addresses} == {200}
    assert "Sitemap: http://testserver/sitemap.xml" in client.get("/robots.txt").text


def test_error_pages_are_in_the_readers_language(monkeypatch):
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    monkeypatch.setattr("academy.learn.catalog.views.results_for", lambda *_: 1 / 0)
    for response, status, words in [
        (client.get("/es/nada/"), 404, "Aquí no hay ninguna página"),
        (client.post("/es/l/hello/questions/who-runs/"), 403, "La página había caducado"),
        (client.get("/es/search/"), 500, "Algo falló de nuestro lado"),
        (client.get("/en/", headers={"Host": "unknown.example"}), 400, "400 Bad Request"),
    ]:
        assert response.status_code == status
        assert words in response.text
        assert "site-header" in response.text
