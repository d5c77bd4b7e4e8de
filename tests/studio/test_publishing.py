"""What reaches learners, and when."""

import errno
import shutil
import threading
from pathlib import Path

import pytest
from django.utils import timezone

from academy.content.library import current_library
from academy.ops import worker
from academy.progress.checks import check_attempt
from academy.progress.models import Completion
from academy.progress.standing import completed_lesson_ids, standing_of
from academy.sandbox.errors import SandboxUnavailableError
from academy.studio import publishing
from academy.studio.atomic_writes import replace_lesson
from tests.studio.support import as_a_learner, drafted, snapshot, workspace


def test_a_new_lesson_has_no_folder_until_it_is_published(ana, lessons_dir):
    before = snapshot(lessons_dir)
    assert ana.post("new-lesson/", course="basics", title_es="Año: más #1").url == "/en/studio/lessons/ano-mas-1/"
    assert (snapshot(lessons_dir), as_a_learner("ano-mas-1").status_code) == (before, 404)
    assert "Published." in ana.open("ano-mas-1").publish()
    assert "Año: más #1" in as_a_learner("ano-mas-1", "es").text
    assert (lessons_dir / "basics/04-ano-mas-1/en.md").exists()
    assert not workspace("ano-mas-1").draft


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("en.md", lambda text: text.replace("id: divide", "id: other"), "An id never changes"),
        ("en.md", lambda text: text.replace("---", "", 1), "no front matter"),
        ("en.md", lambda text: text + "\n![gone](gone.png)\n", "not an image"),
        ("en.md", lambda text: text + "\0", "not plain text"),
        ("scenarios.toml", lambda text: "", "checks nothing"),
        ("scenarios.toml", lambda text: text + "\n[[", "not valid TOML"),
    ],
)
def test_a_broken_lesson_is_refused_and_its_draft_kept(ana, lessons_dir, name, edit, cause):
    before, tab = snapshot(lessons_dir), ana.open("divide", name)
    tab.save(edit(tab.text))
    report = tab.publish()
    assert "Not published." in report
    assert cause in report
    assert snapshot(lessons_dir) == before
    assert drafted("divide", name) == tab.text


def test_publishing_runs_the_exercise(ana, pool):
    tab = ana.open("divide", "starter.py")
    tab.save(drafted("divide", "solution.py"))
    assert "The starter already passes" in tab.publish()


def test_an_earlier_pass_stands_when_the_exercise_changes(ana, learner, pool):
    lesson, now = current_library().lesson("divide"), timezone.now()
    assert check_attempt(learner, lesson, lesson.exercise.solution, language="en", key="a", ticket=None, now=now).xp
    before = (completed_lesson_ids(learner), standing_of(learner, now).xp)
    tab = ana.open("divide", "scenarios.toml")
    tab.append("# Reworded.")
    assert "Published." in tab.publish()
    assert current_library().lesson("divide").exercise.digest != lesson.exercise.digest
    assert (completed_lesson_ids(learner), standing_of(learner, now).xp) == before
    assert learner.attempts.get().passed


def test_replies_are_written_into_the_draft_alone(ana, lessons_dir, pool):
    before, tab = snapshot(lessons_dir), ana.open("hello")
    tab.append("## More\n\n```text request\ntools/list\n```")
    assert '"inputSchema"' in tab.press("replies")["rewritten"]
    assert '"inputSchema"' in drafted("hello")
    assert snapshot(lessons_dir) == before


def test_a_sandbox_that_is_down_publishes_nothing(ana, lessons_dir, monkeypatch):
    def fail(*args, **kwargs):
        raise SandboxUnavailableError

    monkeypatch.setattr("academy.studio.views.editor.runner", lambda: "a runner")
    monkeypatch.setattr("academy.authoring.lint.suite._prove_samples", fail)
    before, tab = snapshot(lessons_dir), ana.open("hello")
    tab.append("More.")
    assert "nothing was checked" in tab.publish()
    assert snapshot(lessons_dir) == before


def test_what_is_saved_while_the_checks_run_is_not_published_unchecked(ana, bo, lessons_dir, monkeypatch):
    lint_draft, before, tab = publishing.lint_draft, snapshot(lessons_dir), ana.open("hello")

    def interrupted(*args):
        bo.open("hello", "es.md").save("broken")
        return lint_draft(*args)

    monkeypatch.setattr(publishing, "lint_draft", interrupted)
    tab.append("More.")
    assert "changed while it was being checked" in tab.publish()
    assert snapshot(lessons_dir) == before


def test_a_reader_in_the_middle_of_a_swap_gets_the_whole_lesson(ana, monkeypatch):
    library, rename, seen = current_library(), Path.rename, []
    reader = threading.Thread(target=lambda: seen.append(library.lesson("hello")))

    def slowly(path, target):
        rename(path, target)
        if path.name == "01-hello":
            reader.start()
            reader.join(0.2)

    for name in ("en.md", "es.md"):
        ana.open("hello", name).append("## New\n\nMARK")
    monkeypatch.setattr(Path, "rename", slowly)
    ana.open("hello").publish()
    reader.join()
    assert [page.sections[-1].text.strip() for page in seen[0].pages.values()] == ["MARK", "MARK"]


def test_a_write_that_fails_leaves_the_lesson_and_the_draft_as_they_were(ana, lessons_dir, monkeypatch):
    before, rename, tab = snapshot(lessons_dir), Path.rename, ana.open("hello")

    def failing(path, target):
        if path.name.startswith(".studio-new"):
            raise OSError(errno.ENOSPC, "No space left on device")
        rename(path, target)

    tab.append("More.")
    monkeypatch.setattr(Path, "rename", failing)
    assert "No space left on device" in tab.publish()
    assert snapshot(lessons_dir) == before
    assert "More." in drafted("hello")


def test_a_swap_cut_short_by_a_crash_is_undone(ana, lessons_dir):
    (lessons_dir / "basics/01-hello").rename(lessons_dir / "basics/.studio-old.01-hello")
    ana.get()
    assert as_a_learner("hello").status_code == 200


def test_a_server_that_starts_after_that_crash_serves_the_lesson(lessons_dir):
    (lessons_dir / "basics/01-hello").rename(lessons_dir / "basics/.studio-old.01-hello")
    worker.open_library()
    assert as_a_learner("hello").status_code == 200


def test_publishing_after_that_crash_does_not_throw_the_old_folder_away(lessons_dir):
    folder = lessons_dir / "basics/03-withdraw"
    before = snapshot(folder)
    folder.rename(lessons_dir / "basics/.studio-old.03-withdraw")
    replace_lesson(folder, {"en.md": b"New"})
    assert snapshot(folder) == before | {Path("en.md"): b"New"}


def test_publishing_leaves_other_files_alone(ana, lessons_dir):
    folder = lessons_dir / "basics/03-withdraw"
    (folder / "notes.txt").write_text("mine")
    host_code, tab = (folder / "scenarios.py").stat(), ana.open("withdraw")
    tab.append("## More")
    assert "Published." in tab.publish()
    assert (folder / "notes.txt").read_text() == "mine"
    assert (folder / "scenarios.py").stat().st_mtime_ns == host_code.st_mtime_ns
    assert not list(folder.parent.glob(".*"))


def test_an_earlier_version_is_restored_as_a_draft(ana, lessons_dir):
    before, tab = snapshot(lessons_dir), ana.open("divide")
    tab.append("Regret.")
    ana.post("lessons/divide/files/add/", name="support/extra.py")
    ana.post("lessons/divide/files/remove/", name="wrong/memorised.py")
    assert "Published." in ana.open("divide").publish()
    assert [version.event for version in ana.get("lessons/divide/history/").context["versions"]] == [
        "published",
        "found",
    ]
    assert "<del>Regret.</del>" in ana.get("lessons/divide/history/1/").text

    published = snapshot(lessons_dir)
    ana.post("lessons/divide/history/1/")
    assert snapshot(lessons_dir) == published != before
    assert "Published." in ana.open("divide").publish()
    assert snapshot(lessons_dir) == before


def test_changing_the_id_of_a_question_is_warned_of(ana):
    question = current_library().lesson("hello").page("en").questions[0].id
    for name in ("es.md", "en.md"):
        tab = ana.open("hello", name)
        reply = tab.save(tab.text.replace(f"question {question}", "question renamed"))
    assert f"<code>{question}</code> is gone" in reply["parts"]["report"]


def test_an_id_is_never_given_out_twice(ana, learner, lessons_dir):
    ana.post("new-lesson/", course="basics", title_en="Removed")
    ana.open("removed").publish()
    shutil.rmtree(lessons_dir / "basics/04-removed")
    ana.post("new-lesson/", course="basics", title_en="Drafted")
    Completion.objects.create(user=learner, lesson_id="remembered", created_at=timezone.now())
    for taken in ("hello", "removed", "drafted", "remembered"):
        assert "in use, or once was" in ana.post("new-lesson/", course="extras", title_en="New", id=taken).text


@pytest.mark.parametrize("wanted", ["../outside", "a/b", "..", "Upper", "a\0", "x" * 65])
@pytest.mark.parametrize("page", ["new-lesson/", "new-course/"])
def test_an_id_cannot_name_another_folder(ana, tmp_path, page, wanted):
    before = snapshot(tmp_path)
    assert "id" in ana.post(page, course="basics", title_en="New", id=wanted).context["form"].errors
    assert snapshot(tmp_path) == before


def test_a_course_is_made_described_and_given_a_lesson(ana, client):
    ana.post("new-course/", title_en="Tools in depth", title_es="Herramientas a fondo")
    tab = ana.open("tools-in-depth", kind="course")
    reply = tab.append("Start with [the basics](../basics/01-hello/en.md).")
    assert 'href="/en/l/hello/"' in reply["parts"]["preview"]
    assert "Published." in tab.publish()
    assert "Tools in depth" not in client.get("/en/").text
    ana.post("new-lesson/", course="tools-in-depth", title_en="First")
    ana.open("first").publish()
    assert "Start with" in client.get("/en/courses/tools-in-depth/").text

    tab.save(tab.text.replace("id: tools-in-depth", "id: other"))
    assert "An id never changes" in tab.publish()


def test_a_lesson_too_broken_to_be_served_can_be_mended(ana, lessons_dir):
    (lessons_dir / "basics/04-wreck").mkdir()
    (lessons_dir / "basics/04-wreck/en.md").write_text("No front matter.")
    assert "/lessons/wreck/" in ana.get().text
    tab = ana.open("wreck")
    tab.save("---\nid: wreck\ntitle: Mended\n---\n\nText.\n")
    assert "Published." in tab.publish()
    assert "Mended" in as_a_learner("wreck").text


def test_a_courses_prerequisites_are_checked_against_its_drafts_order(ana):
    ana.open("extras", "es.md", kind="course").save("---\nid: extras\ntitle: Extras\n---\n")
    tab = ana.open("extras", kind="course")
    tab.save("---\nid: extras\ntitle: Extras\norder: 0\nprerequisites: basics\n---\n")
    assert "does not come before" in tab.publish()
    tab.save(tab.text.replace("order: 0", "order: 50"))
    assert "Published." in tab.publish()
