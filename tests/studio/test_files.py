"""The exercise's files and images, and what the studio may never write."""

from io import BytesIO

import pytest
from PIL import Image

from tests.studio.support import JSON, as_a_learner, drafted, snapshot, workspace

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def picture(kind="PNG", size=(4, 4), mode="RGB"):
    file = BytesIO()
    Image.new(mode, size).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        "scenarios.py",
        "Scenarios.PY",
        "scenarios.py.",
        "scenarios.py::$DATA",
        "ſcenarios.py",
        "SCENAR~1.PY",
        "./scenarios.py",
        "support/../scenarios.py",
        "support/..\\scenarios.py",
        "scenarios.py/a.png",
        "../02-divide/solution.py",
        "/en.md",
        "support//a.py",
        "support/.hidden",
        "support/nul.py",
        "support/a\0.py",
        "support/BANK.py",
        "support/bank.py/inner.py",
        "wrong/notes.txt",
        "conftest.py",
        "",
    ],
)
def test_no_route_writes_a_file_that_is_not_the_authors(ana, lessons_dir, name):
    before = snapshot(lessons_dir)
    assert ana.post("lessons/withdraw/files/add/", name=name).status_code == 422
    ana.post("lessons/withdraw/files/remove/", name=name)
    fields = {"text": "print('mine')", "seen": workspace("withdraw").fingerprint(name), "action": "publish"}
    reply = ana.client.post("/en/studio/lessons/withdraw/", fields, query_params={"file": name}, headers=JSON)
    assert not reply.json()["saved"]
    assert not workspace("withdraw").draft
    assert snapshot(lessons_dir) == before


def test_scenarios_py_is_shown_read_only(ana):
    page = ana.get("lessons/withdraw/?file=scenarios.py").text
    assert "yield" in page
    assert '<textarea id="text" readonly' in page


def test_restoring_and_renaming_leave_scenarios_py_as_the_repository_has_it(ana, lessons_dir):
    tab, path = ana.open("withdraw"), lessons_dir / "basics/03-withdraw/scenarios.py"
    tab.append("## More")
    tab.publish()
    path.write_text(newer := path.read_text() + "# Newer.\n")
    ana.post("lessons/withdraw/history/1/")
    assert "Published." in ana.open("withdraw").publish()
    ana.rename("withdraw", slug="taken-out", title_en="Taken out")
    assert (lessons_dir / "basics/03-taken-out/scenarios.py").read_text() == newer


def test_links_in_a_lessons_folder_are_not_written_through(ana, lessons_dir, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (lessons_dir / "basics/02-divide/support").symlink_to(outside)
    ana.post("lessons/divide/files/add/", name="support/shop.py")
    assert "linked folder" in ana.open("divide").publish()
    assert not list(outside.iterdir())


def test_a_scenarios_py_that_links_to_an_editable_file_cannot_be_changed_through_it(ana, lessons_dir):
    folder = lessons_dir / "basics/03-withdraw"
    (folder / "scenarios.py").rename(folder / "support/judge.py")
    (folder / "scenarios.py").symlink_to("support/judge.py")
    tab = ana.open("withdraw", "support/judge.py")
    tab.append("# Mine.")
    assert "only in the repository" in tab.publish()
    assert "# Mine." not in (folder / "scenarios.py").read_text()


def test_an_authors_python_runs_only_in_the_sandbox(ana, tmp_path, pool):
    trace = tmp_path / "trace"
    for name in ("solution.py", "support/bank.py"):
        tab = ana.open("withdraw", name)
        tab.save(f"open({str(trace)!r}, 'w')\n{tab.text}")
    assert "The checks found errors" in tab.press("check")["parts"]["report"]
    assert not trace.exists()


def test_an_exercise_is_added_to_a_lesson_without_one(ana, pool):
    ana.post("lessons/hello/exercise/")
    assert "Published." in ana.open("hello").publish()
    assert "share" in as_a_learner("hello", "es").text
    assert ana.post("lessons/hello/exercise/").status_code == 422


def test_a_translation_starts_from_the_other_language_and_the_last_text_stays(ana):
    ana.post("lessons/hello/files/remove/", name="es.md")
    assert ana.post("lessons/hello/files/remove/", name="en.md").status_code == 422
    ana.post("lessons/hello/files/add/", name="es.md")
    assert drafted("hello", "es.md") == drafted("hello", "en.md")


def test_an_image_is_previewed_and_reaches_learners_only_when_published(ana, client):
    assert ana.upload("hello", "Mi Año.PNG", picture())["name"] == "mi-ano.png"
    tab = ana.open("hello")
    assert 'src="/en/studio/lessons/hello/images/mi-ano.png"' in tab.append("![A](mi-ano.png)")["parts"]["preview"]
    assert ana.get("lessons/hello/images/mi-ano.png").content == picture()
    assert client.get("/media/lessons/hello/mi-ano.png").status_code == 404
    assert "Published." in tab.publish()
    assert client.get("/media/lessons/hello/mi-ano.png").content == picture()


@pytest.mark.parametrize(
    ("suggested", "kind", "name"),
    [
        ("scenarios.py", "PNG", "scenarios.png"),
        ("../../up.png", "JPEG", "up.jpg"),
        ("con.gif", "GIF", "image.gif"),
        ("图.webp", "WEBP", "image.webp"),
    ],
)
def test_an_upload_is_named_for_what_it_holds(ana, suggested, kind, name):
    ana.upload("hello", suggested, picture(kind))
    assert list(workspace("hello").draft.changes) == [name]


def test_an_upload_never_replaces_another_image(ana):
    names = [ana.upload("hello", "a.png", picture(size=size))["name"] for size in ((1, 1), (2, 2), (1, 1))]
    assert names == ["a.png", "a-2.png", "a.png"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(lambda: b"import os", "not a whole", id="text"),
        pytest.param(lambda: picture(size=(300, 300))[:90], "not a whole", id="truncated"),
        pytest.param(lambda: picture("TIFF"), "not a whole", id="another format"),
        pytest.param(lambda: b'<!DOCTYPE svg [<!ENTITY a "b">]>' + SVG, "not a whole", id="entities"),
        pytest.param(lambda: picture() + bytes(2 * 1024 * 1024), "2 MB", id="heavy"),
        pytest.param(lambda: picture(size=(5000, 5000), mode="1"), "million pixels", id="vast"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause(ana, content, cause):
    assert cause in ana.upload("hello", "a.png", content())["error"]
    assert not workspace("hello").draft


def test_a_drafts_images_run_no_script_and_are_the_only_files_served(ana):
    ana.upload("divide", "flow.svg", SVG)
    assert "sandbox" in ana.get("lessons/divide/images/flow.svg")["Content-Security-Policy"]
    assert ana.get("lessons/divide/images/solution.py").status_code == 404
