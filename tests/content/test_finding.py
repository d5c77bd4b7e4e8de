"""Search and the glossary."""

from pathlib import Path

import pytest

from academy.content.glossary import read_glossary
from academy.content.library import current_library, load_library
from academy.content.search import search
from tests.content.support import write


def found(query, language):
    return [(hit.lesson.id, hit.passage.heading) for hit in search(current_library().lessons, query, language)]


@pytest.mark.parametrize("query", ["validación", "VALIDACION", "validar", "valid"])
def test_search_ignores_accents_case_and_endings(query):
    assert found(query, "es")[0] == ("withdraw", "La validación va antes que la acción")


def test_search_is_in_the_readers_language():
    assert found("retiro", "es")
    assert not found("retiro", "en")


def test_a_question_finds_the_passage_that_answers_it():
    assert found("will raising an exception stop my server?", "en")[0] == ("divide", "Does raising stop the server?")


def test_a_title_finds_its_lesson():
    assert found("dividing by zero", "en")[0][0] == "divide"


@pytest.mark.parametrize("query", ["retried", "subtracts", "", "¿?", "(" * 5000])
def test_search_finds_no_answers_or_hints_and_nothing_for_no_words(query):
    assert found(query, "en") == []


def test_terms_are_paired_across_languages_and_sorted_without_accents(lessons_dir):
    write(lessons_dir / "glossary/en.md", "## tool\n\nA function.\n\n## tree\n\nA plant.\n\n## host\n\nAn app.")
    write(lessons_dir / "glossary/es.md", "## herramienta <!-- term tool -->\nUna.\n## árbol <!-- term tree -->\nUno.")
    library = load_library(lessons_dir)
    terms = [(term.id, term.name, term.other_name) for term in library.glossary("es")]
    assert terms == [("tree", "árbol", "tree"), ("tool", "herramienta", "tool")]
    assert ["`host` is missing" in problem.message for problem in library.problems] == [True]
    assert library.course("glossary") is None


def test_the_shipped_glossary_is_whole_in_both_languages():
    glossary = read_glossary(Path(__file__).parents[2] / "lessons" / "glossary", lambda folder: None)
    assert glossary.problems == ()
    assert len(glossary.terms["en"]) == len(glossary.terms["es"]) > 40
