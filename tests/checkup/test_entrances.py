"""The check-up from the terminal, the playground and /mcp."""

import io
import json

import pytest
from django.core.management import call_command

from tests.checkup.test_findings import server
from tests.mcp_server.support import Caller

pytestmark = pytest.mark.usefixtures("pool")
CRASHES = server("raise ValueError('<b>\\x1b[2J')")


@pytest.fixture
def command(tmp_path):
    def run(source, *flags, encoding="utf-8"):
        (tmp_path / "main.py").write_text(source, encoding=encoding)
        out = io.StringIO()
        try:
            call_command("checkup", tmp_path / "main.py", "--language", "en", *flags, stdout=out)
        except SystemExit as stop:
            return stop.code, out.getvalue()
        return 0, out.getvalue()

    return run


def test_the_exit_status_suits_a_ci_job(command):
    undescribed = server("return 'ok'", docstring='"""Works."""')
    runs = [(undescribed,), (undescribed, "--strict"), (CRASHES,), ("import numpy",)]
    assert [command(*run)[0] for run in runs] == [0, 1, 1, 2]


def test_the_report_names_the_line_the_exchange_and_the_lesson(command):
    assert "main.py:11: error: t: A crash tells the model nothing" in (text := command(CRASHES)[1])
    assert "\x1b" not in text
    [finding] = json.loads(command(CRASHES, "--json", encoding="utf-16")[1])["findings"]
    assert (finding["code"], finding["line"], finding["lesson"]) == ("masked-crash", 11, "tool-errors")
    assert json.loads(finding["exchange"]["received"])["result"]["isError"]


def test_modules_beside_the_file_are_found(command, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/prices.py").write_text("from rates import RATE\n")
    (tmp_path / "rates.py").write_text("RATE = 0\n")
    assert "ZeroDivisionError" in command("import json, shop.prices\n" + server("n / shop.prices.RATE"))[1]


@pytest.mark.django_db
def test_the_playground_shows_findings_as_text_in_the_page_s_language(client):
    page = client.post("/es/playground/check-up/", {"source": CRASHES}).text
    assert "Un fallo inesperado no le dice nada al modelo" in page
    assert "<b>" not in page


@pytest.mark.django_db
def test_a_visitor_s_assistant_can_ask_for_one():
    report = Caller().data("check_up", source=CRASHES)
    assert (report["status"], [each["code"] for each in report["findings"]]) == ("failed", ["masked-crash"])
