import codecs
import csv
import io
from datetime import UTC

import pytest

from academy.accounts.models import User
from academy.reports.exports import csv_chunks
from academy.reports.tables import Column, Table
from tests.reports.support import exported, on_screen


def cell_for(value):
    table = Table("t", "T", [Column("A", lambda row: row), Column("B", lambda row: "next")], [value])
    [_heading, [cell, following]] = csv.reader(io.StringIO("".join(csv_chunks(table, "en", UTC)), newline=""))
    assert following == "next"
    return cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r1", "  =1", "＝1", '"=1'])
def test_text_is_never_a_formula(text):
    assert cell_for(text) == f"'{text}"


@pytest.mark.parametrize("before", ["Ana;", "Ana\n", "Ana\r\n", "Ana\r", "Ana\n\n"])
def test_nor_is_it_where_semicolons_divide_cells(before):
    assert cell_for(f"{before}=1+1") == f"{before}'=1+1"


@pytest.mark.parametrize("value", [-32602, 0, "a=b", "Ana-María; hija", 'two\r\n"lines"'])
def test_numbers_and_ordinary_text_are_left_alone(value):
    assert cell_for(value) == str(value)


def test_a_name_with_accents_and_quotes_comes_back_in_one_cell(as_admin):
    User.objects.create_user("n@example.com", display_name='Ñandú, "Prueba"')
    response = as_admin.get("/es/reports/gradebook/?export=gradebook")
    body = response.getvalue()
    assert body.startswith(codecs.BOM_UTF8)
    assert body.count(codecs.BOM_UTF8) == 1
    assert response["Content-Disposition"] == 'attachment; filename="gradebook-2026-06-20.csv"'
    assert "no-store" in response["Cache-Control"]
    heading, row = exported(as_admin, "/es/reports/gradebook/", "gradebook")
    assert (heading[0], row[0]) == ("Estudiante", 'Ñandú, "Prueba"')


def test_the_gradebook_exports_what_the_screen_shows(school, as_admin):
    path = "/en/reports/gradebook/?course=basics&q=example&sort=-completed"
    heading, *rows = exported(as_admin, path, "gradebook")
    screen = on_screen(as_admin.get(path), "gradebook")
    assert [(row[0], row[3], row[4]) for row in rows] == [
        ("Ana", "3", "3"),
        ("Ben", "1", "3"),
        ("Cai", "1", "3"),
        ("Dee", "0", "3"),
    ]
    assert [line[:2] for line in screen] == [[f"{row[0]} {row[1]}", f"{row[3]} of {row[4]}"] for row in rows]
    assert heading[8:11] == ["Dividing by zero", "Dividing by zero: date", "Dividing by zero: checks"]
    assert [row[8:11] for row in rows[:2]] == [["Completed", "2026-06-02", "2"], ["Not passed yet", "", "4"]]
    assert [line[3] for line in screen[:2]] == ["Completed 2 Jun 2026 2 checks", "Not passed yet 4 checks"]


def test_every_table_has_an_export_with_its_rows(school, as_admin):
    school.a.invitations.create(user=school.cai, email=school.cai.email)
    paths = ["", "funnel/", "gradebook/", "stuck/", "lessons/", "lessons/divide/", f"learners/{school.ben.pk}/"]
    for path in [*paths, "cohorts/", f"cohorts/{school.a.pk}/", "people/?show=staff"]:
        response = as_admin.get(f"/en/reports/{path}")
        assert response.text.count("<table") == len(response.context["tables"]), path
        for name in response.context["tables"]:
            heading, *rows = exported(as_admin, f"/en/reports/{path}", name)
            assert f"export={name}" in response.text
            assert len(rows) == len(on_screen(response, name)) > 0, (path, name)
            assert {len(row) for row in rows} == {len(heading)}


def test_a_share_becomes_three_numbers(school, as_admin):
    assert exported(as_admin, "/en/reports/funnel/", "funnel")[:2] == [
        ["Lesson", "Started", "Completed (%)", "Completed (count)", "Completed (out of)", "Stopped here"],
        ["Hello, server", "3", "67", "2", "3", "0"],
    ]


def test_an_export_reads_rows_only_as_they_are_sent():
    rows = iter(range(100_000))
    chunks = csv_chunks(Table("t", "T", [Column("A", lambda row: row)], rows), "en", UTC)
    next(chunks), next(chunks)
    assert next(rows) < 1000


def test_an_unknown_table_is_not_found(as_admin):
    assert as_admin.get("/en/reports/?export=passwords").status_code == 404
