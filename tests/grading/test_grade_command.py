import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from academy.grading.management.terminal import read_source


@pytest.fixture
def file(tmp_path, pool):
    return tmp_path / "server.py"


def test_a_pass_prints_each_scenario(file, divide, capsys):
    file.write_text(divide.files.solution, encoding="utf-8-sig", newline="\r\n")

    call_command("grade", "divide", file, "--language", "es")

    assert "PASS  zero: División por cero" in capsys.readouterr().out


def test_a_failure_exits_with_1_and_explains_itself_in_json(file, divide, capsys):
    file.write_text(divide.files.starter + "print('hello')\n")

    with pytest.raises(SystemExit) as raised:
        call_command("grade", "divide", file, "--json")

    verdict = json.loads(capsys.readouterr().out)
    assert raised.value.code == 1
    assert list(verdict) == ["passed", "scenarios", "output", "error"]
    assert [(each["id"], each["passed"]) for each in verdict["scenarios"]] == [("quotient", True), ("zero", False)]
    assert '"isError":true' in verdict["scenarios"][1]["wire"][0]["received"]
    assert "hello" in verdict["output"]
    assert "ZeroDivisionError" in verdict["error"]


@pytest.mark.parametrize(("lesson", "words"), [("nope", "These do: divide"), ("divide", "Cannot read")])
def test_what_cannot_be_checked_exits_with_2(file, lesson, words):
    with pytest.raises(CommandError, match=words) as raised:
        call_command("grade", lesson, file)

    assert raised.value.returncode == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    source = '# Añade un 5 €\nprint("¿Qué “tal”?")\n'
    (tmp_path / "server.py").write_text(source, encoding=encoding, newline="\r\n")

    assert read_source(tmp_path / "server.py") == source


@pytest.mark.slow
def test_accents_are_printed_in_the_c_locale(file, divide, settings):
    file.write_text(divide.files.solution)
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "ACADEMY_LESSONS_DIR": str(settings.LESSONS_DIR)}
    command = [sys.executable, "manage.py", "grade", "divide", file, "--language", "es"]

    done = subprocess.run(command, env=environment, capture_output=True, check=True)

    assert "División por cero" in done.stdout.decode()
