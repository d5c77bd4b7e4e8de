import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from academy.classroom.rosters.parsing import MAX_LEARNERS
from academy.classroom.rosters.spreadsheets import UnreadableFileError, read_upload
from tests.classroom.rosters.support import parse_roster

CLEAN = "name,email\nAna Núñez,ana@example.com\nJosé Peña,jose@example.com\n"
PEOPLE = [("ana@example.com", "Ana Núñez"), ("jose@example.com", "José Peña")]

LAYOUTS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Grupo B, otoño, 2026\n\n" + CLEAN.replace(",", ";"),
    "title with an address": "Profesora:,eva@example.com\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,\n\n"),
    "upper case and repeats": CLEAN.replace("ana@", "ANA@") + "Ana,Ana@Example.com\n",
    "header repeated": CLEAN.replace("José", "name,email\nJosé"),
    "padding": CLEAN.replace(",", "\u00a0, "),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "spanish": "Nº;Apellidos;Nombre;Correo electrónico\n1;Núñez;Ana;ana@example.com\n2;Peña;José;jose@example.com",
    "moodle": "Nombre,Apellido(s),Dirección de correo\nAna,Núñez,ana@example.com\nJosé,Peña,jose@example.com",
    "a parent's address too": (
        "Parent email,Student Name,E-mail Address\np@example.com,Ana Núñez,ana@example.com\n,José Peña,jose@example.com"
    ),
    "no header": CLEAN.partition("\n")[2],
    "unknown header": CLEAN.replace("name,email", "Quién,Contacto"),
    "from a mail program": "Ana Núñez <ana@example.com>\nJosé Peña <jose@example.com>",
    "a To line": "Ana Núñez <ana@example.com>; José Peña <jose@example.com>",
    "a To line with quotes": 'To: "Ana Núñez" <ana@example.com>, "José Peña" <jose@example.com>,',
    "a wrapped To line": "Para: Ana Núñez <ana@example.com>, José\n Peña <jose@example.com>",
    "a title above a To line": "Group B\nAna Núñez <ana@example.com>; José Peña <jose@example.com>",
    "To and Cc": "To: Ana Núñez <ana@example.com>\nCc: 'José Peña' <jose@example.com>",
    "an address in the name": "Ana Núñez (ana@example.com) <ana@example.com>; José Peña [mailto:jose@example.com]",
    "typed": "Ana Núñez ana@example.com\nJosé Peña  jose@example.com",
    "typed in a list": "Group B\n1. Ana Núñez - ana@example.com\n2. jose@example.com (José Peña)",
    "typed with and without a comma": "Ana Núñez, ana@example.com\nJosé Peña jose@example.com",
    "typed address first, then pasted": "ana@example.com, Ana Núñez\nJosé Peña <jose@example.com>",
    "no header, with a number and a group": "s1,Ana Núñez,ana@example.com,A\ns2,José Peña,jose@example.com,B",
    "one known heading": "Student,Contact\nAna Núñez,ana@example.com\nJosé Peña,jose@example.com",
    "a title that is a known word": "Students\nana@example.com,Ana,Núñez\njose@example.com,José,Peña",
    "a total": CLEAN + "Total: 2 students,\n",
}


def people_in(text):
    roster = parse_roster(text)
    assert not roster.errors
    return [(entry.email, entry.name) for entry in roster.entries]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_like_a_clean_file(layout):
    assert people_in(LAYOUTS[layout]) == PEOPLE


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman"]
)
def test_every_encoding_reads_like_a_clean_file(encoding):
    assert people_in(read_upload(CLEAN.encode(encoding)).text) == PEOPLE


def test_a_comma_in_a_name_is_not_a_delimiter():
    assert people_in("Nombre;Correo\nNúñez, Ana;ana@example.com") == [("ana@example.com", "Núñez, Ana")]
    assert people_in("Núñez, Ana;ana@example.com") == [("ana@example.com", "Núñez, Ana")]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("a@example.org, b@example.org", [("a@example.org", ""), ("b@example.org", "")]),
        ("a@example.org; b@example.org;\nc@example.org", [(f"{each}@example.org", "") for each in "abc"]),
        ("Uno, A <a@example.org>; Dos, B <b@example.org>", [("a@example.org", "Uno, A"), ("b@example.org", "Dos, B")]),
        ('"a@example.org" <a@example.org>, B <b@example.org>', [("a@example.org", ""), ("b@example.org", "B")]),
        ("A, a@example.org\nb@example.org", [("a@example.org", "A"), ("b@example.org", "")]),
        ("b@example.org\nA, a@example.org", [("b@example.org", ""), ("a@example.org", "A")]),
        ("Pat O'Neil o'neil@example.org", [("o'neil@example.org", "Pat O'Neil")]),
    ],
)
def test_addresses_copied_from_a_mail_keep_their_own_names(text, people):
    assert people_in(text) == people


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A <a@example.org>; Beto; C <c@example.org>", "“Beto” has no email address"),
        ("A <a@example.org>; B <b@example>", "“b@example” is not an email address"),
        ("Ana,ana lopez@example.org\nBeto,b@example.org", "is not an email address"),
        ("Ana a@example.org\nBeto Dos", "“Beto Dos” is not an email address"),
        ("Ana,a@example.org,mum@example.org", "more than one address"),
        ("Last Name,First Name,Email\nUno,Alumna,\nDos,Alumno,b@example.org", "has no email address"),
    ],
)
def test_nobody_is_dropped_or_misread_in_silence(text, cause):
    (error,) = parse_roster(text).errors
    assert cause in error.message


def test_a_repeat_names_both_lines():
    (remark,) = parse_roster(CLEAN + "\nAna,ANA@example.com").skipped
    assert (remark.line, remark.message) == (5, "ana@example.com is already on line 2.")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Eva,eva.example.com", "“eva.example.com” is not an email address"),
        ("Eva,", "“Eva” has no email address"),
        ('"Eva,eva@example.com\nLuz,luz@example.com', "A quotation mark opens here"),
        ("E" * 151 + ",eva@example.com", "longer than 150"),
        ("E" * 200_000 + ",eva@example.com", "has no email address"),
    ],
    ids=["bad address", "no address", "open quote", "long name", "huge cell"],
)
def test_a_bad_row_is_named_by_its_line_in_the_file(row, cause):
    (error,) = parse_roster(f"Class B\n\n{CLEAN}{row}\n").errors
    assert error.line == 6
    assert cause in error.message


@pytest.mark.parametrize("row", ["eva@example", "Eva,eva@example", "eva@example.com,luz@example.com"])
def test_with_no_header_a_bad_first_row_is_not_taken_for_a_title(row):
    assert parse_roster(f"{row}\nana@example.com\n").errors[0].line == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No email addresses"),
        ("name\nAna", "No email addresses"),
        ("name,email\n", "no learners"),
        ("\n".join(f"l{number}@example.com" for number in range(MAX_LEARNERS + 1)), "at most 2000"),
    ],
    ids=["empty", "names alone", "header alone", "too many"],
)
def test_a_roster_that_cannot_be_imported_says_why(text, cause):
    assert cause in parse_roster(text).errors[0].message


@pytest.mark.parametrize(
    ("data", "cause"), [(b"PK\x03\x04workbook", "Save it as CSV"), (b"\x89PNG\r\n\x1a\n\0 image data", "not text")]
)
def test_a_file_that_is_not_text_says_so(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read_upload(data)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*',;\t"\n\r<> ñ@', "email", "nombre", "a@example.com", "B@example.com"])).map("".join))
def test_any_text_gives_distinct_learners_or_an_error(text):
    roster = parse_roster(text)
    emails = [entry.email for entry in roster.entries]
    assert emails or roster.errors
    assert len(set(emails)) == len(emails)
