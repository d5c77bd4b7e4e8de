import io
import re
import sqlite3
from contextlib import closing

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.management import CommandError, call_command

from academy.accounts.models import User
from academy.accounts.roles import learners
from academy.content.library import current_library
from academy.progress.models import Attempt
from academy.reports.demo.school import fill_school
from tests.reports.support import NOW, lesson


def test_simulated_learners_send_the_shipped_programs_and_get_their_real_verdicts(db, pool):
    fill_school(current_library().courses, 10, "a-password", now=NOW, say=lambda message: None)
    assert learners().count() == 10
    assert not User.objects.filter(is_simulated=False).exists()
    attempts = Attempt.objects.select_related("detail")
    assert {attempt.passed for attempt in attempts} == {True, False}
    for attempt in attempts:
        files = lesson(attempt.lesson_id).exercise
        assert attempt.created_at <= NOW
        assert attempt.passed == (attempt.source == files.solution)
        assert any(
            shipped.endswith(attempt.source) for shipped in [files.solution, files.starter, *files.wrong.values()]
        )
        assert any(scenario.wire for scenario in attempt.verdict.scenarios)


def test_the_command_fills_its_own_folder_and_says_how_to_get_in(pool, settings, lessons_dir, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path / "real"
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/real.sqlite3")
    for exercise in lessons_dir.glob("basics/0[23]-*"):
        exercise.rename(tmp_path / exercise.name)
    out = io.StringIO()
    call_command("demo_data", "--learners=3", stdout=out)

    assert f"DATABASE_URL= ACADEMY_DATA_DIR={tmp_path}/real-demo " in out.getvalue()
    assert not settings.DATA_DIR.exists()
    assert not (tmp_path / "real.sqlite3").exists()
    with closing(sqlite3.connect(tmp_path / "real-demo" / "academy.sqlite3")) as database:
        assert database.execute("SELECT COUNT(*), MIN(is_simulated) FROM accounts_user").fetchone() == (5, 1)
        [hashed] = database.execute("SELECT password FROM accounts_user WHERE is_superuser").fetchone()
    assert PBKDF2PasswordHasher().verify(re.search(r"Password: +(\S+)", out.getvalue())[1], hashed)
    with pytest.raises(CommandError, match="already has a demo"):
        call_command("demo_data")


@pytest.mark.parametrize(
    ("folder", "reason"),
    [
        ("real", "overlaps"),
        ("real/inside", "overlaps"),
        (".", "overlaps"),
        ("alias", "overlaps"),
        ("papers", "not an empty folder"),
        ("papers/thesis.txt", "not an empty folder"),
        ("papers/thesis.txt/below", "Cannot write"),
    ],
)
def test_it_replaces_nothing_that_it_did_not_make(settings, tmp_path, folder, reason):
    settings.DATA_DIR = tmp_path / "real"
    (tmp_path / "alias").symlink_to(settings.DATA_DIR)
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "thesis.txt").write_text("Mine")
    with pytest.raises(CommandError, match=reason):
        call_command("demo_data", tmp_path / folder, "--replace")
    assert (tmp_path / "papers" / "thesis.txt").read_text() == "Mine"
