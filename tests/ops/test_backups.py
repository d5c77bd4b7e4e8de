import json
import shutil
import sqlite3
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.apps import apps
from django.core import serializers
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from academy.accounts.models import User
from academy.ops.backups import rows
from academy.site import secret
from tests.site.support import LESSONS

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path, lessons_dir):
    settings.DATA_DIR = tmp_path / "data"
    (settings.DATA_DIR / "studio" / "uploads").mkdir(parents=True)
    (settings.DATA_DIR / "studio" / "uploads" / "ñandú.png").write_bytes(b"\x89PNG\0")
    return settings.DATA_DIR


@pytest.fixture
def backup(tmp_path, learner):
    call_command("backup", tmp_path / "site.zip")
    return tmp_path / "site.zip"


def _files(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*.*") if path.is_file()}


def _users():
    return serializers.serialize("python", User.objects.order_by("pk"))


def _altered(backup, changes):
    altered = backup.with_name("altered.zip")
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(altered, "w") as target:
        for name, content in ({name: source.read(name) for name in source.namelist()} | changes).items():
            if content is not None:
                target.writestr(name, content)
    return altered


def test_a_restore_brings_back_rows_uploads_lessons_and_the_key(backup, data_dir, lessons_dir):
    before = (_users(), _files(data_dir / "studio", lessons_dir), secret.stored_key())
    User.objects.all().delete()
    User.objects.create_guest()
    secret.stored_key("another key")
    (data_dir / "studio" / "uploads" / "ñandú.png").rename(data_dir / "studio" / "later.png")
    course = next(lessons_dir.glob("*/en.md")).parent
    course.rename(lessons_dir / "renamed")

    call_command("restore", backup)

    assert (_users(), _files(data_dir / "studio", lessons_dir), secret.stored_key()) == before
    assert not (lessons_dir / "renamed").exists()
    assert User.objects.create_guest().pk > before[0][-1]["pk"]


def test_every_field_of_every_table_survives_the_round_trip(tmp_path):
    def everything():
        return {model: list(model._base_manager.order_by("pk").values()) for model in apps.get_models(True)}

    release = shutil.copy(LESSONS.with_name("releases") / "1.0.0.sqlite3", tmp_path)
    rows.upgrade_file(release)
    rows.import_database(release)
    before = everything()
    call_command("backup", tmp_path / "full.zip")
    call_command("flush", interactive=False)
    assert everything() != before

    call_command("restore", tmp_path / "full.zip")
    assert everything() == before


def test_a_restore_can_itself_be_undone(backup, data_dir):
    later = User.objects.create_user("later@example.com")
    call_command("restore", backup)
    assert not User.objects.filter(email=later.email).exists()

    [previous] = (data_dir / "backups").glob("before-restore-*.zip")
    call_command("restore", previous)
    assert User.objects.filter(email=later.email).exists()


def test_the_lessons_can_be_left_as_they_are(backup, lessons_dir):
    (lessons_dir / "new.md").write_text("Written since.")
    call_command("restore", backup, keep_lessons=True)
    assert (lessons_dir / "new.md").exists()


def test_a_backup_is_taken_while_a_write_is_open_and_holds_none_of_it(tmp_path, learner):
    def back_up():
        with closing(connection):
            call_command("backup", tmp_path / "busy.zip")

    with transaction.atomic(), ThreadPoolExecutor() as threads:
        User.objects.create_guest()
        threads.submit(back_up).result()

    call_command("restore", tmp_path / "busy.zip")
    assert list(User.objects.all()) == [learner]


def test_a_backup_is_private_and_holds_nothing_that_can_be_rebuilt(data_dir, settings, capsys):
    settings.CACHE_DIR = data_dir / "cache"
    settings.CACHE_DIR.mkdir()
    (settings.CACHE_DIR / "snapshot.bin").touch()
    call_command("backup")
    call_command("backup")

    path = max((data_dir / "backups").iterdir())
    assert str(path) in capsys.readouterr().out
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with zipfile.ZipFile(path) as archive:
        assert [name for name in archive.namelist() if name.startswith("data/")] == ["data/studio/uploads/ñandú.png"]


def test_an_existing_file_is_never_overwritten(backup):
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", backup)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"manifest.json": None}, "was not made by"),
        ({"manifest.json": "{"}, "damaged"),
        ({"manifest.json": json.dumps({"format": 99, "release": "9.0"})}, r"newer release \(9.0\)"),
        ({"database.sqlite3": None}, "has no database"),
        ({"database.sqlite3": ""}, "damaged"),
        ({"database.sqlite3": "words" * 300}, "damaged"),
        ({"data/../../outside.txt": "x"}, "outside the archive"),
    ],
)
def test_a_bad_archive_is_refused_before_anything_changes(backup, changes, reason):
    User.objects.create_guest()
    with pytest.raises(CommandError, match=reason):
        call_command("restore", _altered(backup, changes))
    assert User.objects.count() == 2


def test_a_truncated_archive_is_refused(backup):
    backup.write_bytes(backup.read_bytes()[:2000])
    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", backup)


def test_a_database_from_a_newer_release_is_refused(backup, tmp_path):
    with zipfile.ZipFile(backup) as archive:
        archive.extract("database.sqlite3", tmp_path)
    with closing(sqlite3.connect(tmp_path / "database.sqlite3")) as file, file:
        file.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('accounts', '9999_x', '2099-01-01')")

    with pytest.raises(CommandError, match="newer release"):
        call_command("restore", _altered(backup, {"database.sqlite3": (tmp_path / "database.sqlite3").read_bytes()}))


@pytest.fixture
def linked_course(lessons_dir, tmp_path):
    """A course that is kept in a checkout of its own, with a link to it among the lessons."""
    link = lessons_dir / "basics"
    link.symlink_to(link.rename(tmp_path / "checkout"))
    return link


def test_a_linked_course_is_saved_and_restored_through_its_link(linked_course, backup, tmp_path):
    before = _files(tmp_path / "checkout")
    (linked_course / "en.md").write_text("Spoilt")
    (linked_course / "later.md").write_text("Later")

    call_command("restore", backup)

    assert linked_course.is_symlink()
    assert _files(tmp_path / "checkout") == before


def test_a_linked_course_that_was_lost_comes_back(linked_course, backup, tmp_path):
    before = _files(linked_course)
    shutil.rmtree(tmp_path / "checkout")

    call_command("restore", backup)

    assert _files(linked_course) == before


def test_a_restore_deletes_nothing_behind_a_link_that_the_backup_left_out(linked_course, backup):
    before = _files(linked_course)
    with zipfile.ZipFile(backup) as archive:
        left_out = dict.fromkeys(name for name in archive.namelist() if name.startswith("lessons/basics/"))

    call_command("restore", _altered(backup, left_out))

    assert _files(linked_course) == before != {}


def test_a_backup_with_no_lessons_deletes_none(backup, lessons_dir):
    before = _files(lessons_dir)
    with zipfile.ZipFile(backup) as archive:
        left_out = dict.fromkeys(name for name in archive.namelist() if name.startswith("lessons/"))

    call_command("restore", _altered(backup, left_out))

    assert _files(lessons_dir) == before


def test_a_backup_names_a_course_that_it_cannot_reach(linked_course, tmp_path):
    shutil.rmtree(tmp_path / "checkout")
    with pytest.raises(CommandError, match=r"basics is a link to .*checkout, which is not there"):
        call_command("backup", tmp_path / "site.zip")
    assert not list(tmp_path.glob("site.zip*"))


def test_a_backup_names_a_lessons_folder_that_is_missing(settings, tmp_path):
    settings.LESSONS_DIR = tmp_path / "unmounted"
    with pytest.raises(CommandError, match="unmounted"):
        call_command("backup", tmp_path / "site.zip")


def test_linked_data_is_saved_but_not_a_loop_or_earlier_backups(data_dir, lessons_dir, tmp_path):
    (data_dir / "studio").symlink_to((data_dir / "studio").rename(tmp_path / "studio"))
    (tmp_path / "share").mkdir()
    (tmp_path / "share" / "earlier.zip").touch()
    (data_dir / "backups").symlink_to(tmp_path / "share")
    (lessons_dir / "basics" / "loop").symlink_to("..")
    (lessons_dir / "basics" / ".#en.md").symlink_to("editor@lock")

    call_command("backup", tmp_path / "site.zip")

    with zipfile.ZipFile(tmp_path / "site.zip") as archive:
        assert [name for name in archive.namelist() if name.startswith("data/")] == ["data/studio/uploads/ñandú.png"]
        assert not [name for name in archive.namelist() if "loop" in name]
