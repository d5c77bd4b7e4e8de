"""A third language is only files, and a site may offer only one."""

import importlib
import io
import runpy
import shutil

import pytest
from django.core.cache import caches
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.urls import clear_url_caches
from django.utils import translation

from academy.authoring.lint.suite import check_library
from academy.authoring.scaffold import create_lesson
from academy.content.library import Library, current_library
from academy.content.search import search
from academy.content.text import Text
from academy.grading.messages import BUILT_IN, say
from academy.grading.verdict import Fault, Verdict
from academy.site import catalogues, environment, urls
from academy.site.settings import languages
from academy.tutor.prompt import tutor_messages
from academy.tutor.situation import Situation
from tests.content.support import edit, write
from tests.learn.tutoring.conftest import Asker
from tests.learn.workbench.support import post

# Portuguese counts zero as singular, which neither English nor Spanish does.
CATALOGUE = f"""
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\nPlural-Forms: nplurals=2; plural=(n > 1);\\n"

msgid "Glossary"
msgstr "Glossário"

msgid "Correct."
msgstr "Certo."

msgid "Why does my code fail?"
msgstr "Por que meu código falha?"

msgctxt "lesson"
msgid "Note"
msgstr "Observação"

msgid "life"
msgid_plural "lives"
msgstr[0] "vida"
msgstr[1] "vidas"

msgid "{BUILT_IN["empty"].en}"
msgstr "O editor está vazio."
"""
PAGE = """---
id: divide
title: Divisão por zero
---

> [!NOTE]
> As exceções comuns ficam escondidas.

> [!TIP]
> Leia a mensagem.

<!-- question why-raise -->
Por que lançar `ToolError`?

- [x] A mensagem chega ao modelo
  > Sim.
- [ ] O servidor continua de pé
  > Não.
- [ ] A chamada é repetida
  > Não.

<!-- question error-string -->
Quanto vale `isError`?

- [ ] `true`
  > Não.
- [ ] Não aparece
  > Não.
- [x] `false`
  > Sim.

<!-- task -->
Complete `divide`.

<!-- hints -->
1. Qual valor falha?
2. Teste antes.
3. Lance `ToolError`.
"""


@pytest.fixture
def start_site(settings, lessons_dir, tmp_path, monkeypatch):
    """Work out the language settings as a starting site does, from a copy of `locale/` and the environment."""
    shutil.copytree(settings.LOCALE_SOURCES, tmp_path / "locale")
    monkeypatch.setattr(environment, "RESOURCES", tmp_path)
    monkeypatch.setattr("academy.site.settings.storage.CACHE_DIR", tmp_path / "cache")
    monkeypatch.setattr(urls, "urlpatterns", urls.urlpatterns)
    settings.DATA_DIR = tmp_path / "data"

    def start(offering=""):
        monkeypatch.setenv("ACADEMY_LANGUAGES", offering)
        found = runpy.run_path(languages.__file__)
        catalogues.compile_catalogues(found["LOCALE_SOURCES"], found["LOCALE_PATHS"][0])
        for name in ("LOCALE_PATHS", "KNOWN_LANGUAGES", "LANGUAGES", "LANGUAGE_CODE"):
            setattr(settings, name, found[name])
        importlib.reload(urls)
        clear_url_caches()
        caches["template_fragments"].clear()

    yield start
    clear_url_caches()
    caches["template_fragments"].clear()


@pytest.fixture
def portuguese(start_site, lessons_dir, tmp_path):
    write(tmp_path / "locale/pt_BR/pages.po", CATALOGUE)
    write(lessons_dir / "basics/02-divide/pt-br.md", PAGE)
    write(lessons_dir / "basics/pt-br.md", "---\nid: basics\ntitle: O básico\n---\n")
    edit(
        lessons_dir / "basics/02-divide/scenarios.toml", '{ en = "Division', '{ pt-br = "Divisor nulo", en = "Division'
    )
    start_site()
    return current_library().lesson("divide")


def test_text_is_a_mapping_that_falls_back():
    text = Text("Yes", pt="Sim")
    assert (dict(text), text.en, text.es) == ({"en": "Yes", "pt": "Sim"}, "Yes", "")
    assert [text.to(code) for code in ("pt-br", "es", "en")] == ["Sim", "Yes", "Yes"]
    assert (Text(es="Sí").to("en"), Text().to("en"), bool(Text("", ""))) == ("Sí", "", False)


def test_a_verdict_is_stored_with_every_language_and_the_keys_of_the_release():
    verdict = Verdict("failed", fault=Fault("empty", Text("Empty", **{"pt-br": "Vazio"})))
    assert verdict.to_json()["fault"]["message"] == {"en": "Empty", "es": "", "pt-br": "Vazio"}
    assert Verdict.from_json(verdict.to_json()) == verdict


def test_a_catalogue_brings_its_plural_rule_and_the_graders_words(portuguese):
    with translation.override("pt-br"):
        assert [translation.ngettext("life", "lives", count) for count in (0, 1, 2)] == ["vida", "vida", "vidas"]
    assert say("empty").to("pt-br") == "O editor está vazio."
    assert say("busy").to("pt-br") == BUILT_IN["busy"].en


def test_a_third_language_has_its_pages(portuguese, client, db):
    assert client.get("/", headers={"Accept-Language": "pt-BR"}).url == "/pt-br/"
    catalogue = client.get("/pt-br/").text
    assert all(words in catalogue for words in ("O básico", "Glossário", 'hreflang="es"'))
    lesson = client.get("/pt-br/l/divide/", follow=True).text
    assert all(words in lesson for words in ("Divisão por zero", "Observação", ">Tip<"))
    assert 'hreflang="x-default" href="http://testserver/courses/basics/divide/"' in lesson
    assert "has not been translated yet" in client.get("/pt-br/l/hello/", follow=True).text
    assert "/pt-br/courses/basics/divide/" in client.get("/sitemap.xml").text
    assert '["en", "es", "pt-br"]' in client.get("/service-worker.js").text


def test_a_third_language_answers_the_same_questions(portuguese, client, db):
    right = portuguese.page("en").questions[0].options[0].id
    reply = client.post("/pt-br/l/divide/questions/why-raise/", {"answer": right}, headers={"HX-Request": "true"})
    assert "Certo." in reply.text


def test_a_third_language_is_searched_by_its_stems(portuguese, client, db):
    assert [hit.lesson.id for hit in search([portuguese], "escondido", "pt-br")] == ["divide"]
    assert "/pt-br/courses/basics/divide/" in client.get("/pt-br/search/", {"q": "escondido"}).text


def test_a_third_language_gets_feedback_and_tutoring(portuguese, learner, pool):
    asker, starter = Asker(learner), portuguese.exercise.starter + "# mine\n"
    html = post(asker.client, "/pt-br/workbench/divide/check/", source=starter).json()["html"]
    assert all(words in html for words in ("Divisor nulo", "An ordinary division"))
    assert "Divisor nulo fails." in asker.ask("Por que meu código falha?", language="pt-br", source=starter)
    assert "/pt-br/l/divide/" in asker.html("ask", question="exceções escondidas", language="pt-br")


def test_a_model_is_told_the_third_language(portuguese):
    [rules, _] = tutor_messages("?", Situation(portuguese, "pt-br"), [], budget=4000)
    assert "Reply in Portuguese (Brazil)" in rules["content"]


def test_the_studio_writes_a_third_language(portuguese, client, author):
    client.force_login(author)
    assert "No Portuguese (Brazil)" in client.get("/en/studio/").text
    assert "Título en portugués (Brasil)" in client.get("/es/studio/new-lesson/").text
    created = client.post("/pt-br/studio/new-lesson/", {"course": "basics", "title_pt-br": "Lição nova"})
    assert "Lição nova" in client.get(created.url.partition("?")[0], {"file": "pt-br.md"}).context["text"]


def test_check_lessons_only_warns_of_what_a_third_language_lacks(portuguese, lessons_dir):
    out = io.StringIO()
    call_command("check_lessons", "--no-run", stdout=out)
    assert all(words in out.getvalue() for words in ("Add `pt-br.md`", "`why.pt-br`", "`# pt-br: …`", " 0 errors"))


@pytest.mark.parametrize(("only", "other"), [("en", "es"), ("es", "en")])
def test_a_site_in_one_language_has_no_switcher_and_no_other_pages(start_site, client, db, only, other):
    start_site(only)
    assert client.get("/", headers={"Accept-Language": other}).url == f"/{only}/"
    assert client.get(f"/{other}/l/divide/?a=1").url == f"/{only}/l/divide/?a=1"
    for path in (f"/{only}/l/divide/", f"/{only}/glossary/", "/sitemap.xml"):
        text = client.get(path, follow=True).text
        assert not any(words in text for words in ("data-language", f'lang="{other}"', f"/{other}/"))


@pytest.mark.parametrize(("only", "other"), [("en", "es"), ("es", "en")])
def test_a_site_in_one_language_is_not_warned_about_the_other(start_site, lessons_dir, only, other):
    edit(lessons_dir / f"basics/02-divide/{other}.md", "question error-string", "question out-of-date")
    for name in ("basics/01-hello", "extras"):
        (lessons_dir / name / f"{other}.md").unlink()
    start_site(only)
    library = Library(lessons_dir)
    folder = create_lesson(library, "basics", "fresh")
    assert [path.name for path in folder.glob("*.md")] == [f"{only}.md"]
    assert f".{other} =" not in (folder / "scenarios.toml").read_text(encoding="utf-8")
    assert [problem for problem in check_library(library) if problem.file != folder / f"{only}.md"] == []


def test_offering_one_language_keeps_option_ids_and_settings_from_the_other(start_site, lessons_dir):
    edit(lessons_dir / "extras/en.md", "order: 2", "audience: members")
    before = Library(lessons_dir).lesson("divide").page("es").questions
    start_site("es")
    library = Library(lessons_dir)
    assert library.lesson("divide").page("en").questions == before
    assert library.course("extras").audience == "members"


def test_a_language_with_no_catalogue_cannot_be_offered(start_site):
    with pytest.raises(ImproperlyConfigured, match="'fr', which has no catalogue"):
        start_site("es, fr")


def test_the_studio_words_a_problem_in_each_readers_language(lessons_dir, client, author, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "data"
    edit(lessons_dir / "basics/01-hello/en.md", "minutes: ", "minutes: about ")
    client.force_login(author)
    assert "Escribe un número entero." in client.get("/es/studio/lessons/hello/?file=en.md").text
    assert "Write a whole number." in client.get("/en/studio/lessons/hello/?file=en.md").text
