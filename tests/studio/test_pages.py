"""Who gets in, the list, learners' reports, and a studio that cannot write."""

import importlib

import pytest
from django.utils import timezone

import academy
from academy.content.library import current_library
from academy.progress.checks import check_attempt
from academy.progress.problems import open_reports, report_problem
from academy.site.settings import storage
from tests.progress.support import verdict_for
from tests.studio.support import snapshot

PAGES = ["", "new-lesson/", "new-course/", "problems/", "courses/basics/", "courses/basics/history/"]
PAGES += [f"lessons/divide/{part}" for part in ("", "changes/", "history/", "rename/", "withdraw/")]
ACTIONS = ["lessons/divide/put-back/"] + [
    f"lessons/divide/{part}/"
    for part in ("changes/resolve", "changes/discard", "files/add", "files/remove", "position", "exercise", "images")
]


def test_only_authors_and_admins_get_in(client, learner, guest):
    paths = [*PAGES, *ACTIONS, "problems/1/", "lessons/divide/history/1/", "lessons/divide/images/a.png"]
    for user, status in ((None, 302), (guest, 302), (learner, 403)):
        if user:
            client.force_login(user)
        for send in (client.get, client.post):
            assert {send(f"/en/studio/{path}").status_code for path in paths} == {status}


def test_pages_open_and_actions_need_a_post(ana):
    assert {ana.get(path).status_code for path in PAGES} == {200}
    assert {ana.get(path).status_code for path in ACTIONS} == {405}


@pytest.mark.parametrize("path", ["lessons/nope/", "lessons/../", "courses/hello/", "lessons/hello/history/9/"])
def test_what_does_not_exist_is_not_found(ana, path):
    assert ana.get(path).status_code == 404


def test_the_list_shows_health_translations_drafts_and_reports(ana, learner, lessons_dir):
    (lessons_dir / "basics/01-hello/es.md").unlink()
    (lessons_dir / "basics/02-divide/scenarios.toml").write_text("")
    ana.open("withdraw").append("More.")
    ana.post("new-lesson/", course="basics", title_en="Soon")
    report_problem(learner, current_library().lesson("divide"), "Typo", language="en", now=timezone.now())
    rows = ana.get().context["sections"][0].lessons
    assert [(row.id, row.errors, row.missing_languages, row.draft, row.reports) for row in rows] == [
        ("hello", 0, ["es"], False, 0),
        ("divide", 1, [], False, 1),
        ("withdraw", 0, [], True, 0),
        ("soon", 0, [], True, 0),
    ]


def test_a_report_arrives_with_its_lesson_language_and_attempt(ana, learner, monkeypatch):
    monkeypatch.setattr("academy.progress.grader.grade", lambda files, source, ticket=None: verdict_for(source))
    lesson, now = current_library().lesson("divide"), timezone.now()
    check_attempt(learner, lesson, "wrong # <mine>", language="es", key="a", ticket=None, now=now)
    report = report_problem(learner, lesson, "<b>Mal</b>", language="es", now=now)

    assert "&lt;b&gt;Mal" in ana.get("problems/").text
    assert "Mal" not in ana.get("problems/?lesson=hello").text
    page = ana.get(f"problems/{report.pk}/").text
    assert all(part in page for part in ("/lessons/divide/?file=es.md", "Spanish", "wrong # &lt;mine&gt;"))
    assert learner.email not in page

    ana.post(f"problems/{report.pk}/")
    assert not open_reports()
    assert "Mal" in ana.get("problems/?resolved=1").text
    ana.post(f"problems/{report.pk}/", reopen="")
    assert list(open_reports()) == [report]


@pytest.mark.parametrize(
    ("obstacle", "remedy"),
    [("installed", "copy_lessons"), ("read-only", "copy_lessons"), ("several-nodes", "ACADEMY_SHARED_FILES")],
)
def test_where_lessons_cannot_be_written_it_says_why_and_changes_nothing(
    ana, lessons_dir, settings, monkeypatch, obstacle, remedy
):
    ana.open("hello").append("Waiting.")
    if obstacle == "installed":
        monkeypatch.setattr(academy, "__file__", str(lessons_dir.parent / "__init__.py"))
    elif obstacle == "read-only":
        # Permissions would not stop a test that runs as root.
        monkeypatch.setattr("os.access", lambda path, mode: path != lessons_dir)
    else:
        settings.NODES_KEEP_OWN_FILES = True
    before, tab = snapshot(lessons_dir.parent), ana.open("hello")

    page = ana.get("lessons/hello/").text
    assert f'data-read-only="{obstacle}"' in page
    assert remedy in page
    assert "read-only here" in tab.publish()
    assert not tab.append("More.")["saved"]
    assert ana.post("new-course/", title_en="New").status_code == 422
    assert ana.post("lessons/hello/position/", position=2).status_code == 422
    assert ana.rename("hello", slug="other").status_code == 422
    assert snapshot(lessons_dir.parent) == before


@pytest.mark.parametrize(("shared", "expected"), [("", True), ("1", False)])
def test_redis_means_several_nodes_unless_they_share_their_files(monkeypatch, shared, expected):
    monkeypatch.setenv("REDIS_URL", "redis://localhost/0")
    monkeypatch.setenv("ACADEMY_SHARED_FILES", shared)
    assert importlib.reload(storage).NODES_KEEP_OWN_FILES is expected
