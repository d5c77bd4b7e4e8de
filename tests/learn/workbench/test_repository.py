"""Download as a repository, on the capstone that the academy ships."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from django.utils import timezone

from academy.grading.repository import repository_from
from academy.progress.models import Attempt, AttemptDetail
from tests.learn.workbench.support import files_of

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _shipped_lessons(settings):
    settings.LESSONS_DIR = Path(__file__).parents[3] / "lessons"


def attempt_tests(user, source, *, passed):
    now = timezone.now()
    attempt = Attempt.objects.create(
        user=user, lesson_id="ledger-tests", created_at=now, day=now.date(), passed=passed, key=source[-32:]
    )
    AttemptDetail.objects.create(attempt=attempt, source=source, verdict={})


def download(client, source, language="en"):
    response = client.post(f"/{language}/workbench/ledger-deploy/download/", {"source": source})
    assert response["Content-Disposition"] == 'attachment; filename="credit-ledger.zip"'
    return zipfile.ZipFile(io.BytesIO(response.content))


@pytest.mark.slow
def test_the_capstones_own_tests_pass_against_it_under_uvicorn(client, learner, tmp_path):
    attempt_tests(learner, files_of("ledger-tests").solution, passed=True)
    client.force_login(learner)
    download(client, files_of("ledger-deploy").solution).extractall(tmp_path)

    # Without this project's settings and plugins, as on the learner's computer.
    environment = {"PATH": os.environ["PATH"], "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-v", "-p", "anyio.pytest_plugin"]
    run = subprocess.run(
        command, cwd=tmp_path / "credit-ledger", env=environment, capture_output=True, text=True, timeout=600
    )

    assert run.returncode == 0, run.stdout + run.stderr
    assert "test_server.py::test_a_retry_succeeds_and_pays_once PASSED" in run.stdout
    assert "test_deployment.py::test_transfers_that_arrive_together_cannot_overdraw PASSED" in run.stdout


def test_it_holds_the_editors_code_and_the_learners_latest_passing_tests(client, learner, author):
    attempt_tests(learner, "# older", passed=True)
    attempt_tests(learner, "# mine", passed=True)
    attempt_tests(learner, "# failing", passed=False)
    attempt_tests(author, "# someone else's", passed=True)
    client.force_login(learner)

    archive = download(client, "# my server, ñ\n")

    assert archive.read("credit-ledger/server.py").decode() == "# my server, ñ\n"
    assert archive.read("credit-ledger/tests/test_server.py") == b"# mine"


def test_a_visitor_gets_the_project_in_their_language_and_nobodys_tests(client, learner):
    attempt_tests(learner, "# mine", passed=True)

    archive = download(client, "", "es")

    names = {name.removeprefix("credit-ledger/") for name in archive.namelist()}
    assert {".gitignore", ".github/workflows/tests.yml", "requirements.txt", "db.py", "dev/seed.sql"} <= names
    assert names.isdisjoint({"tests/test_server.py", "README.es.md", "seed.sql", "payments.py"})
    assert archive.read("credit-ledger/README.md").decode().startswith("# Libro de créditos")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"name": "../up"}, "cannot be a path"),
        ({"name": "shop", "lessons": {"/tests.py": "tests"}}, "cannot be a path"),
        ({"name": "shop", "support": {"db.py": "bd.py"}}, "`bd.py`, which is not in support/"),
        ({"name": "shop", "lesson": {}}, "unknown key"),
    ],
)
def test_an_author_is_told_what_is_wrong_with_the_table(table, cause):
    with pytest.raises(ValueError, match=cause):
        repository_from(table, ["db.py"])
