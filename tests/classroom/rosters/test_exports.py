"""Rosters as learning platforms and Excel export them."""

import io
import zipfile

import openpyxl
import pytest

from academy.classroom.rosters.spreadsheets import MAX_UNPACKED_BYTES, UnreadableFileError, read_upload
from tests.classroom.rosters.support import parse_roster

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (101)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Uno, Alumna",11,s1,a1@example.org,A,9.00
"Student, Test",13,,3f786850e387,A,
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Availability"\t"Total [Total Pts: 10 Score] |71"
"Uno"\t"Alumna"\t"a1@example.org"\t"s1"\t"Yes"\t"9.00"
"Profe_PreviewUser"\t"Eva"\t"eva_previewuser"\t""\t"Yes"\t""
"""

# Each with its learner's name and number, and the lines that are left out.
EXPORTS = {
    "Canvas": (CANVAS, "Uno, Alumna", "s1", [2, 3, 5]),
    "Canvas with semicolons, in German": (
        "Student;ID;SIS Login ID;Section;Quiz (1)\n    Points Possible;;;;10,00\nUno, Alumna;11;a1@example.org;A;9,00\n"
        "Testteilnehmer;13;3f786850e387550fdab836ed7e6dc881de23001b;A;",
        "Uno, Alumna",
        "",
        [2, 4],
    ),
    "Canvas with two names": (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,,\n"
        "Uno,Alumna,11,s1,a1@example.org,A\nStudent,Test,13,,,A",
        "Alumna Uno",
        "s1",
        [2, 4],
    ),
    "Canvas with its columns moved": (
        "Quiz (1),SIS Login ID,Student\nManual Posting,,\n10,,Points Possible\n9,a1@example.org,Alumna Uno",
        "Alumna Uno",
        "",
        [2, 3],
    ),
    "Google Classroom": (
        "Last Name,First Name,Email Address,Task 1\nDate,,,1 Oct 2026\nPoints,,,100\nClass average,,,80\n"
        "Uno,Alumna,a1@example.org,90",
        "Alumna Uno",
        "",
        [2, 3, 4],
    ),
    "Google Classroom with other labels": (
        "Apellidos,Nombre,Dirección de correo electrónico,Tarea 1\nFecha de entrega,,,1 oct\n,,,100\n"
        "Uno,Alumna,a1@example.org,90\nMedia de la clase,,,80",
        "Alumna Uno",
        "",
        [2, 3, 5],
    ),
    "Moodle": (
        '"First name","Last name","ID number",Institution,Department,"Email address","Course total (Real)"\n'
        "Alumna,Uno,s1,,,a1@example.org,-",
        "Alumna Uno",
        "s1",
        [],
    ),
    "Moodle in Spanish": (
        'Nombre,Apellido(s),"Número de ID",Institución,Departamento,"Dirección de correo"\n'
        "Alumna,Uno,s1,,,a1@example.org",
        "Alumna Uno",
        "s1",
        [],
    ),
    "Blackboard": (BLACKBOARD, "Alumna Uno", "s1", [3]),
    "a school's list": (
        "Matrícula,Apellido paterno,Apellido materno,Nombre,Correo\n0042,Uno,Peña,Alumna,a1@example.org",
        "Alumna Uno Peña",
        "0042",
        [],
    ),
    "no header": ("20260042,Alumna,Uno,a1@example.org,9.5", "Alumna Uno", "20260042", []),
}


def workbook(*sheets, active=0):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Group {number}")
        for row in rows:
            sheet.append(row)
    book.active = active
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def learners_in(roster):
    assert not roster.errors
    return [(entry.email, entry.name, entry.student_number) for entry in roster.entries]


@pytest.mark.parametrize(("text", "name", "number", "left_out"), EXPORTS.values(), ids=EXPORTS)
def test_an_export_gives_its_learner_and_lists_the_rows_that_it_added(text, name, number, left_out):
    roster = parse_roster(text)
    assert learners_in(roster) == [("a1@example.org", name, number)]
    assert [remark.line for remark in roster.skipped] == left_out


def test_blackboards_xls_is_text():
    assert learners_in(parse_roster(read_upload(BLACKBOARD.encode("utf-16")).text))[0][1] == "Alumna Uno"


def test_a_learner_with_no_address_in_an_export_is_an_error():
    (error,) = parse_roster(CANVAS + '"Dos, Alumno",12,s2,,A,7.00').errors
    assert error.line == 6


def test_a_workbook_reads_as_its_cells_are_shown_and_keeps_its_row_numbers():
    header = [None, "Name", "Email", "Student number"]
    rows = [["Group B"], [], header, [None, "Ana\nNúñez", "a@example.org", 42], [None, "B, C", "b@example.org", 7e7]]
    book = workbook([["Notes"]], rows)
    book["Group 2"]["D4"].number_format = "00000"
    upload = read_upload(saved(book))
    roster = parse_roster(upload.text)
    assert learners_in(roster) == [("a@example.org", "Ana Núñez", "00042"), ("b@example.org", "B, C", "70000000")]
    assert ([entry.line for entry in roster.entries], upload.chosen_sheet) == ([4, 5], "")


def test_of_several_rosters_in_a_workbook_the_open_one_is_read_and_named():
    assert read_upload(saved(workbook([["a@example.org"]], [["b@example.org"]], active=1))) == (
        "b@example.org",
        "Group 2",
    )


def test_a_workbook_that_unpacks_to_too_much_is_refused_unread():
    file = io.BytesIO(saved(workbook([["a@example.org"]])))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(MAX_UNPACKED_BYTES))
    with pytest.raises(UnreadableFileError, match="too large"):
        read_upload(file.getvalue())


def test_a_damaged_workbook_is_explained():
    with pytest.raises(UnreadableFileError, match="cannot be read"):
        read_upload(saved(workbook([["a@example.org"]]))[:-300])
