"""A site's own copy of the lessons, across an upgrade."""

import io
import shutil

import pytest
from django.core.management import call_command

from academy.content.library import Library
from academy.ops import lesson_copies


@pytest.fixture
def shipped(monkeypatch, lessons_dir):
    monkeypatch.setattr(lesson_copies, "SHIPPED", lessons_dir)
    return lessons_dir


@pytest.fixture
def mine(shipped, settings, tmp_path):
    call_command("copy_lessons", tmp_path / "mine", stdout=io.StringIO())
    settings.LESSONS_DIR = tmp_path / "mine"
    return settings.LESSONS_DIR


def update():
    output = io.StringIO()
    call_command("update_lessons", stdout=output)
    return output.getvalue().splitlines()


def test_untouched_courses_follow_each_release(shipped, mine):
    (shipped / "basics" / "en.md").write_text("Second edition")
    shutil.copytree(shipped / "basics", shipped / "new")
    assert update() == ["Updated basics.", "Updated new."]
    assert update() == []

    (shipped / "basics" / "en.md").write_text("Third edition")
    shutil.rmtree(shipped / "new")
    assert update() == ["Updated basics.", "Removed new."]
    assert lesson_copies.digests(mine) == lesson_copies.digests(shipped)


def test_the_sites_edits_and_own_courses_are_kept(shipped, mine):
    (mine / "basics" / "notes.md").write_text("Ours")
    shutil.copytree(mine / "basics", mine / "ours")
    before = lesson_copies.digests(mine)
    assert update() == []

    (shipped / "basics" / "en.md").write_text("Second edition")
    assert update() == [f"Kept your edited basics. Compare it with {shipped / 'basics'}."]
    assert lesson_copies.digests(mine) == before


def test_a_removed_course_stays_removed(shipped, mine):
    shutil.copytree(mine / "basics", mine / "ours")
    shutil.rmtree(mine / "basics")
    (shipped / "basics" / "en.md").write_text("Second edition")
    assert update() == []
    assert not (mine / "basics").exists()


def test_a_copy_with_no_record_is_taken_to_be_from_the_first_release(shipped, mine, monkeypatch, tmp_path):
    monkeypatch.setattr(lesson_copies, "_FIRST_RECORD", (mine / ".shipped.json").rename(tmp_path / "first.json"))
    (shipped / "basics" / "en.md").write_text("Second edition")
    assert update() == ["Updated basics."]


def test_an_empty_volume_is_filled_with_lessons_that_load_alike(shipped, settings, tmp_path):
    settings.LESSONS_DIR = tmp_path / "volume"
    settings.LESSONS_DIR.mkdir()
    update()
    ours, theirs = Library(settings.LESSONS_DIR), Library(shipped)
    assert len(ours.lessons) == len(theirs.lessons) > 0
    assert len(ours.problems) == len(theirs.problems)
