"""Files to download and videos, which stand beside a lesson's pages."""

import pytest

from academy.authoring.lint.suite import check_lesson
from academy.content.library import current_library

pytestmark = pytest.mark.django_db
PAGE, FILES = "/en/courses/basics/divide/", "/media/files/divide/"


@pytest.fixture
def folder(lessons_dir):
    return lessons_dir / "basics/02-divide"


@pytest.fixture
def write(folder):
    def add(markdown, **files):
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        page = folder / "en.md"
        page.write_text(page.read_text().replace("\n## ", f"\n{markdown}\n\n## ", 1))
        current_library().refresh()
        return [problem.message for problem in check_lesson(folder, current_library())]

    return add


def test_a_linked_file_is_a_download_whatever_it_holds(write, client):
    assert write("[Notes](<files/Año 1.html>)", **{"files/Año 1.html": b"<script>"}) == []
    address = f"{FILES}files/A%C3%B1o%201.html"

    reply = client.get(address)

    assert f'href="{address}"' in client.get(PAGE).text
    assert (reply.getvalue(), reply["Content-Type"]) == (b"<script>", "application/octet-stream")
    assert reply["Content-Disposition"] == "attachment; filename*=utf-8''A%C3%B1o%201.html"


def test_a_file_that_no_page_links_to_is_served_only_to_authors(write, client, author):
    write("Nothing.", **{"marking.pdf": b"%PDF"})
    assert client.get(f"{FILES}marking.pdf").status_code == 404

    client.force_login(author)
    assert client.get(f"{FILES}marking.pdf").getvalue() == b"%PDF"


@pytest.mark.parametrize("name", ["solution.py", "scenarios.toml", "wrong/a.py", "mutants.toml", ".env", "alias.txt"])
def test_no_link_opens_the_exercise_or_a_hidden_file(name, write, folder, client):
    (folder / "alias.txt").symlink_to("solution.py")

    problems = write(f"[Look]({name})", **{".env": b"", "mutants.toml": b""})

    assert any(name in problem for problem in problems)
    assert client.get(FILES + name).status_code == 404


def test_a_missing_file_is_named(write):
    assert write("[Notes](notes.pdf)") == [
        "There is no file `notes.pdf` in the lesson's folder. Add it, or mend the name."
    ]


def test_a_video_plays_in_the_page_with_its_captions(write, client):
    assert write("![A tour](tour.mp4)", **{"tour.mp4": b"film", "tour.es.vtt": b"WEBVTT"}) == []

    page = client.get(PAGE).text

    assert f'<video src="{FILES}tour.mp4" controls="" preload="metadata" aria-label="A tour">' in page
    assert f'<track kind="captions" src="{FILES}tour.es.vtt" srclang="es" label="Spanish">' in page
    assert client.get(f"{FILES}tour.es.vtt").getvalue() == b"WEBVTT"


def test_a_video_is_sent_a_part_at_a_time(write, client):
    film = bytes(range(256)) * 12_000
    write("![A tour](tour.webm)", **{"tour.webm": film})

    def ask(span):
        return client.get(f"{FILES}tour.webm", headers={"Range": f"bytes={span}"})

    assert (ask("10-19").status_code, ask("10-19").content) == (206, film[10:20])
    assert ask("0-")["Content-Range"] == f"bytes 0-2097151/{len(film)}"
    assert ask("2097152-").content == film[2097152:]
    assert ask("9999999-").status_code == 416
