"""Files as authors really save them."""

import codecs
import unicodedata
from pathlib import Path

import pytest

from academy.content.files import decode
from academy.content.pages import parse_page
from academy.content.records import ContentError

PATH = Path("/lessons/course/01-a/es.md")
CLEAN = "---\nid: a\ntitle: ¿Qué falló?\nminutes: 5\n---\n\n## Año\n\n“Señal” – 5 €\n\n```python\nx = 1\n```\n"


def parsed(text):
    return parse_page(text, PATH, "es")


def lesson_in(data):
    page, problems = parsed(decode(data))
    assert problems == ()
    return page.title, page.minutes, page.body, [sample.code for sample in page.samples]


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(codecs.BOM_UTF8 + CLEAN.encode(), id="BOM"),
        pytest.param(CLEAN.encode("utf-16"), id="UTF-16"),
        pytest.param(codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"), id="UTF-16 big-endian"),
        pytest.param(CLEAN.encode("utf-16-le"), id="UTF-16 unmarked"),
        pytest.param(CLEAN.encode("cp1252"), id="Windows-1252"),
        pytest.param(CLEAN.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(CLEAN.replace("\n", "\r").encode(), id="CR"),
        pytest.param(unicodedata.normalize("NFD", CLEAN).encode(), id="decomposed accents"),
        pytest.param(f"\n \n{CLEAN}".encode(), id="blank first lines"),
        pytest.param(CLEAN.rstrip().encode(), id="no last newline"),
        pytest.param(CLEAN.replace("---\n", "--- \n").encode(), id="space after the dashes"),
        pytest.param(CLEAN.replace("id:", "ID :").replace("title: ", "Title:\t").encode(), id="keys in another case"),
        pytest.param(CLEAN.replace("id: a", "# Note\nid: 'a' # for good\n").encode(), id="comments"),
        pytest.param(CLEAN.replace("```", "~~~").encode(), id="tilde fences"),
    ],
)
def test_gives_the_same_lesson_as_a_clean_file(data):
    assert lesson_in(data) == lesson_in(CLEAN.encode())


def test_text_from_a_form_gives_the_same_page():
    assert parsed(CLEAN.replace("\n", "\r\n")) == parsed(CLEAN)


@pytest.mark.parametrize(
    "title",
    [
        "Resumen: descifrar errores",
        "Error #1",
        "#1",
        "Off",
        "No",
        "null",
        "2.10",
        "2025-11-25",
        "[Draft] a",
        '"A" or "B"',
    ],
)
def test_a_title_is_the_text_that_was_typed(title):
    assert parsed(f"---\nid: a\ntitle: {title}\n---\n")[0].title == title


@pytest.mark.parametrize(
    ("written", "title"),
    [('"A: \\"b\\""', 'A: "b"'), ("'It''s'", "It's"), (">-\n  One: a\n  two", "One: a two"), ("One\n  two", "One two")],
)
def test_yamls_ways_of_quoting_are_understood(written, title):
    assert parsed(f"---\nid: a\ntitle: {written}\n---\n")[0].title == title


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no front matter"),
        ("\n# Title\n", 2, "no front matter"),
        ("---\nid: a\ntitle: A\n", 1, "never ends"),
        ("---\nid: a\ntitle: A\n\nSome text.\n\n---\n", 5, "not `key: value`"),
        ("---\ntitle: A\n---\n", 1, "no `id`"),
        ("---\nid: a\ntitle:\n---\n", 3, "no `title`"),
        ("---\nid: ../../etc\ntitle: A\n---\n", 2, "cannot be an id"),
        ("---\nid: a\ntitle: A\nTitle: B\n---\n", 4, "already given on line 3"),
        ("---\nid: a\ntitle: A\nminutes: five\n---\n", 4, "whole number"),
        ("---\nid: a\ntitle: A\nlab: maybe\n---\n", 4, "`true` or `false`"),
    ],
)
def test_ambiguous_front_matter_is_refused_with_its_line(text, line, cause):
    page, [problem] = parsed(text)
    assert page is None
    assert problem.line == line
    assert cause in problem.message


def test_a_misspelt_key_is_a_warning_that_offers_the_right_one():
    page, [problem] = parsed("---\nid: a\ntitle: A\nminuts: 5\n---\n")
    assert page
    assert "Did you mean `minutes`?" in problem.message


@pytest.mark.parametrize(
    ("data", "line"), [(b"\x89PNG\n\x00\x00\x00", 1), (b"a\n\x00", 2), ("año\n".encode() + "año".encode("cp1252"), 2)]
)
def test_bytes_that_are_not_text_in_one_encoding_are_refused_with_their_line(data, line):
    with pytest.raises(ContentError, match="UTF-8") as refused:
        decode(data)
    assert refused.value.line == line


def test_a_no_break_space_that_spoils_a_heading_is_pointed_out():
    _, [problem] = parsed(CLEAN.replace("## ", "##\xa0").replace("5 €", "5\xa0€"))
    assert (problem.line, "U+00A0" in problem.message) == (7, True)
