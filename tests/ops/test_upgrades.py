"""What each release offered and stored, as scripts/release-database kept it, works in this one."""

import json
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from django.core.management import call_command
from django.utils import translation

from academy.accounts.models import User
from academy.content.library import current_library
from academy.grading.exercise import load_exercise
from academy.grading.service import check
from academy.site import secret
from scripts.lib import interface

FIXTURES = Path(__file__).parents[1] / "fixtures" / "releases"
RELEASES = sorted(path.name.removesuffix(".backup.zip") for path in FIXTURES.glob("*.backup.zip"))


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture
def restored(release, transactional_db, settings, tmp_path, lessons_dir, time_machine):
    """The release's site, restored on the day of its backup, when its sessions had not expired."""
    backup = FIXTURES / f"{release}.backup.zip"
    with zipfile.ZipFile(backup) as archive:
        time_machine.move_to(datetime.fromisoformat(json.loads(archive.read("manifest.json"))["made_at"]))
    settings.DATA_DIR = tmp_path / "data"
    call_command("restore", backup)
    settings.SECRET_KEY = secret.stored_key()


@pytest.fixture
def old_lessons(release, settings, tmp_path):
    with zipfile.ZipFile(FIXTURES / f"{release}.backup.zip") as archive:
        archive.extractall(tmp_path)
    settings.LESSONS_DIR = tmp_path / "lessons"
    return current_library().lessons


def test_every_public_name_is_still_offered(release):
    promised = (FIXTURES / f"{release}.interface.txt").read_text("utf-8").splitlines()

    with translation.override("en"):
        assert sorted(set(promised) - interface.offered()) == []


@pytest.mark.parametrize("person", ["guest", "learner"])
def test_an_old_session_cookie_opens_its_work_in_a_restored_backup(release, restored, person, client):
    client.cookies.load(json.loads((FIXTURES / f"{release}.cookies.json").read_text())[person])

    profile = client.get("/en/me/")

    user = User.objects.get(is_guest=person == "guest")
    assert profile.wsgi_request.user == user
    assert [done.lesson_id for done in user.completions.all()] == ["divide"]
    assert user.attempts.get().verdict.passed
    assert client.get(f"/es/me/attempts/{user.attempts.get().pk}/").status_code == 200
    draft = client.get("/en/drafts/withdraw/").json()
    assert draft["source"] == "# borrador ñ"
    assert client.post("/en/drafts/withdraw/", {"source": "# más", "version": draft["version"]}).status_code == 200


@pytest.mark.parametrize("language", ["en", "es"])
def test_old_lesson_files_are_served(old_lessons, language, client, db):
    pages = {lesson.id: client.get(f"/{language}/l/{lesson.id}/", follow=True).status_code for lesson in old_lessons}

    assert len(pages) >= 8
    assert set(pages.values()) == {200}


def test_old_exercises_grade_as_they_did(old_lessons, pool):
    exercises = [lesson.exercise for lesson in old_lessons if lesson.exercise]
    assert sum((files.directory / "scenarios.py").exists() for files in exercises) >= 5

    for files in exercises:
        exercise = load_exercise(files)
        assert check(exercise, files.solution, seed=1).passed, files.directory
        assert check(exercise, files.starter, seed=1).status == "failed", files.directory
