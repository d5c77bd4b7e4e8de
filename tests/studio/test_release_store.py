"""Drafts, conflicts and history that release 1.0.0 stored. The fixture was written by that release's code."""

import zipfile
from pathlib import Path

import pytest

from academy.studio.conflicts import conflicts_in
from tests.studio.support import as_a_learner, drafted, history_of, snapshot, workspace

ARCHIVE = Path(__file__).parents[1] / "fixtures/releases/1.0.0-studio.zip"


@pytest.fixture(autouse=True)
def stored(_own_folders, settings, tmp_path):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(folder := tmp_path / "release")
    settings.DATA_DIR, settings.LESSONS_DIR = folder / "data", folder / "lessons"
    return folder


def test_every_draft_opens_and_reading_rewrites_nothing(ana, stored):
    before = snapshot(stored / "data/studio/lessons")
    assert [draft.subject.id for draft in ana.get().context["drafts"]] == ["owl", "rhea", "wren", "birds"]
    assert "Ana's draft." in ana.open("rhea").text
    assert "Búho" in ana.open("owl", "es.md").text
    assert "And their eggs." in ana.open("birds", kind="course").text
    assert ana.get("lessons/rhea/images/egg.png").content.startswith(b"\x89PNG")
    assert list(workspace("wren").files) == ["en.md"]
    assert snapshot(stored / "data/studio/lessons") == before


def test_the_history_is_whole_and_can_be_restored(ana):
    versions = ana.get("lessons/rhea/history/").context["versions"]
    assert [(each.event, each.signature.author_id) for each in versions] == [
        ("set-aside", 2),
        ("renamed", 1),
        ("published", 1),
        ("found", None),
    ]
    assert {ana.get(f"lessons/rhea/history/{each.number}/").status_code for each in versions} == {200}
    ana.post("lessons/rhea/history/4/")
    assert "Descartado." in drafted("rhea", "es.md")


@pytest.mark.parametrize(
    ("lesson_id", "first", "second"),
    [("rhea", "Ana's draft.", "Bo's draft."), ("wren", "From git.", "From the studio.")],
)
def test_a_conflict_still_has_both_texts_and_can_be_resolved(ana, lesson_id, first, second):
    (conflict,) = conflicts_in(workspace(lesson_id))
    assert first.encode() in conflict.theirs
    assert second.encode() in conflict.mine

    ana.resolve(lesson_id, "mine")

    assert "Published." in ana.open(lesson_id).publish()
    assert second in as_a_learner(lesson_id).text
    assert any(first in text for text in history_of(lesson_id))
