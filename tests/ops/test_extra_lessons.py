"""A site's own courses, in folders beside the shipped ones."""

import contextlib
import json
import os
import shutil
from io import StringIO

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

import academy
from academy.content.library import current_library
from academy.ops.preparation import prepare_to_serve
from academy.site import environment
from tests.progress.support import lock_course
from tests.studio.support import Author


@pytest.fixture
def own(settings, tmp_path, lessons_dir):
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    settings.EXTRA_LESSONS = (tmp_path / "our-courses",)
    (tmp_path / "our-courses" / ".git").mkdir(parents=True)
    run("new_lesson", "onboarding", "our-tools", "--no-exercise")
    return tmp_path / "our-courses"


@pytest.fixture
def installed(monkeypatch, lessons_dir):
    """The shipped lessons are inside the package, as a wheel has them."""
    monkeypatch.setattr(academy, "__file__", str(lessons_dir / "__init__.py"))


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


def add(own, text):
    page = own / "onboarding/01-our-tools/en.md"
    page.write_text(page.read_text().replace("\n## ", f"\n{text}\n\n## ", 1))


def errors_in(*arguments):
    output = StringIO()
    with contextlib.suppress(SystemExit):
        call_command("check_lessons", *map(str, arguments), "--no-run", "--json", stdout=output)
    report = json.loads(output.getvalue())
    return [each["message"] for each in report["problems"] if "example's text" not in each["message"]], report


def test_folders_are_separated_as_in_path(monkeypatch, tmp_path):
    monkeypatch.setenv(
        "ACADEMY_EXTRA_LESSONS", os.pathsep.join([f"{tmp_path}/a b", "", f" {tmp_path}/c/", f"{tmp_path}/c"])
    )

    assert environment.folders("ACADEMY_EXTRA_LESSONS") == (tmp_path / "a b", tmp_path / "c")


def test_a_new_course_is_made_there_and_served_after_the_shipped_ones(own, client, db):
    assert (own / "onboarding/01-our-tools/en.md").is_file()
    assert current_library().courses[-1].id == "onboarding"
    assert client.get("/en/courses/onboarding/our-tools/").status_code == 200
    assert client.get("/en/courses/basics/divide/").status_code == 200


def test_its_lessons_link_to_shipped_ones_as_if_they_stood_beside_them(own, lessons_dir, client, db):
    (lessons_dir / "glossary").mkdir()
    (lessons_dir / "glossary/en.md").write_text("## Tool\n\nA function that a model can call.\n")
    add(own, "[a](../../basics/02-divide/en.md) [b](../../basics/en.md) [c](../../glossary/en.md)")

    page = client.get("/en/courses/onboarding/our-tools/").text
    problems, report = errors_in(own)

    assert '<a href="/en/l/divide/">a</a> <a href="/en/l/hello/">b</a> <a href="/en/glossary/">c</a>' in page
    assert problems == []
    assert [course["id"] for course in report["courses"]] == ["onboarding"]


def test_a_clash_of_ids_names_both_folders_and_leaves_the_shipped_lesson_up(own, lessons_dir):
    shutil.copytree(lessons_dir / "basics/01-hello", own / "onboarding/02-hello")

    messages, _report = errors_in()

    assert f"The id `hello` already belongs to {lessons_dir}/basics/01-hello. Choose another." in messages
    current_library().refresh()
    assert current_library().lesson("hello").course_id == "basics"


@pytest.mark.parametrize("hidden", ["basics", "all"])
def test_a_hidden_course_is_gone_and_its_ids_stay_taken(hidden, own, settings, client, admin):
    settings.HIDDEN_COURSES = (hidden,)
    add(own, "See [division](../../basics/02-divide/en.md).")
    client.force_login(admin)

    assert client.get("/en/courses/basics/divide/").status_code == 404
    assert "/courses/basics/" not in client.get("/en/").text
    assert "See <a>division</a>." in client.get("/en/courses/onboarding/our-tools/").text
    assert not any("divide" in message for message in errors_in(own)[0])
    with pytest.raises(CommandError, match="hidden course"):
        run("new_lesson", "onboarding", "divide")


def test_a_public_lesson_is_warned_of_a_link_to_a_private_one(own, lessons_dir):
    lock_course(lessons_dir, "basics", audience="assigned")
    add(own, "[a](../../basics/02-divide/en.md)")

    assert any("is in a private course" in message for message in errors_in(own)[0])


@pytest.mark.parametrize(("name", "cause"), [("nowhere", "not a folder"), ("our-courses/onboarding", "one course")])
def test_a_wrong_folder_stops_the_server_from_starting(name, cause, own, settings):
    settings.EXTRA_LESSONS = (own.parent / name,)

    with pytest.raises(ImproperlyConfigured, match=cause):
        prepare_to_serve(print)


def test_the_studio_of_an_installed_package_writes_there_and_not_in_the_package(
    own, installed, author, lessons_dir, monkeypatch
):
    monkeypatch.setattr("academy.studio.views.editor.runner", lambda: None)
    ana, shipped = Author(author), (lessons_dir / "basics/01-hello/en.md").read_text()

    ana.post("new-course/", title_en="Billing")
    ana.post("new-lesson/", course="billing", title_en="Invoices")
    tab = ana.open("invoices")
    tab.append("Ours alone.")
    tab.publish()

    assert "Ours alone." in (own / "billing/01-invoices/en.md").read_text()
    assert "data-read-only" not in ana.get().text + ana.get("lessons/invoices/").text
    assert "This course is read-only." in ana.get("lessons/hello/").text
    assert "read-only here" in ana.open("hello").publish()
    assert "course" in ana.post("new-lesson/", course="basics", title_en="Ours").context["form"].errors
    assert "course" in ana.rename("invoices", course="basics").context["form"].errors
    assert (lessons_dir / "basics/01-hello/en.md").read_text() == shipped


@pytest.mark.django_db(transaction=True)
def test_a_restore_brings_its_files_back_and_leaves_git_and_a_newer_package_alone(
    own, installed, lessons_dir, tmp_path
):
    (own / "onboarding/01-our-tools/mutants.lock").write_text("proved")
    run("backup", tmp_path / "site.zip")
    shutil.rmtree(own / "onboarding")
    (own / ".git/HEAD").write_text("newer")
    (lessons_dir / "basics/new-in-this-release.txt").write_text("")

    run("restore", tmp_path / "site.zip")

    assert (own / "onboarding/01-our-tools/mutants.lock").read_text() == "proved"
    assert (own / ".git/HEAD").read_text() == "newer"
    assert (lessons_dir / "basics/new-in-this-release.txt").exists()


@pytest.mark.django_db(transaction=True)
def test_a_site_with_no_such_folder_is_told_where_the_courses_went(own, settings, tmp_path):
    run("backup", tmp_path / "site.zip")
    settings.EXTRA_LESSONS = ()

    said = run("restore", tmp_path / "site.zip")

    [page] = (settings.DATA_DIR / "backups").glob("lessons-*/onboarding/01-our-tools/en.md")
    assert f"The courses that were in our-courses are in {page.parents[2]}." in said
