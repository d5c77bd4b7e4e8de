"""A slip of the keyboard publishes no private course, no answer and no hint."""

import pytest

from academy.content.library import Library, load_library
from academy.content.records import Prose
from tests.content.support import FIRST, edit, line_holding, parse, source, write

COURSE, LESSON = "extras/en.md", "extras/01-question-kinds/es.md"
OPTIONS = "Which?\n\n- [x] Right\n  > Secret.\n- [ ] Wrong\n  > No.\n"
HINTS = "## Hints\n\n1. Secret.\n2. Another.\n"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        (COURSE, "audiance: members"),
        (COURSE, "Audiencia: alumnos"),
        (COURSE, "private: true"),
        (COURSE, "privte: true"),
        (COURSE, "is_private: true"),
        (COURSE, "membersOnly: true"),
        (COURSE, "signed-in: true"),
        (COURSE, "members-only: yes"),
        (COURSE, "public: false"),
        (COURSE, 'visibility: "Private"'),
        (COURSE, "access: signed in"),
        (LESSON, "audience: members"),
        (LESSON, "audience: signed-in"),
        (LESSON, "privado: sí"),
        (LESSON, "draft: true"),
    ],
)
def test_a_line_that_means_to_limit_the_audience_is_an_error_and_locks_the_course(lessons_dir, name, line):
    running, path = load_library(lessons_dir), lessons_dir / name
    edit(path, "title:", f"{line}\ntitle:")
    running.refresh()
    for library in (running, Library(lessons_dir)):
        [problem] = library.problems
        assert (problem.file, problem.line, problem.severity) == (path, line_holding(path, line), "error")
        assert (library.course("extras").audience, library.course("basics").audience) == ("members", "open")
    edit(path, f"{line}\n", "")
    running.refresh()
    assert (running.course("extras").audience, running.problems) == ("open", ())


@pytest.mark.parametrize(
    "front_matter",
    [
        "title: Extras\n    audience: members\n---",
        "title: Extras\n---\naudience: members",
        "title: Extras\nprivate: true\nnot a key\n---",
    ],
    ids=["indented", "after the end", "unparsable"],
)
def test_a_limit_where_no_key_is_read_locks_the_course(lessons_dir, front_matter):
    write(lessons_dir / COURSE, f"---\nid: extras\n{front_matter}\n")
    assert Library(lessons_dir).course("extras").audience == "members"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        (COURSE, "author: Ana"),
        (COURSE, "author: Staff"),
        (LESSON, "tags: [private]"),
        (LESSON, "Categoría: miembros"),
        (COURSE, "private: false"),
        (COURSE, "unlocked: true"),
        (COURSE, "audiance: open"),
        (LESSON, "audience: beginners"),
        (LESSON, "tags: private keys"),
    ],
)
def test_any_other_unknown_key_is_only_a_warning(lessons_dir, name, line):
    edit(lessons_dir / name, "title:", f"{line}\ntitle:")
    library = Library(lessons_dir)
    assert (library.course("extras").audience, [each.severity for each in library.problems]) == ("open", ["warning"])


def served(tmp_path, body):
    """The prose that a site which never saw a good version shows, and the problems."""
    write(tmp_path / "course/01-a/en.md", source(f"{body}\n## After\n\nStill here.\n"))
    library = Library(tmp_path)
    page = library.lesson("sample").page("en")
    prose = "".join(block.html for block in page.body if isinstance(block, Prose))
    return prose, [each for each in library.problems if each.file == page.path]


@pytest.mark.parametrize(
    ("marker", "rest", "meant"),
    [
        ("<!-- quiz why -->", OPTIONS, "<!-- question why -->"),
        ("<!-- qestion why -->", OPTIONS, "<!-- question why -->"),
        ("<!-- Pregunta why -->", OPTIONS, "<!-- question why -->"),
        ("<!– question why –>", OPTIONS, "<!-- question why -->"),
        ("<!-- question why –>", OPTIONS, "<!-- question why -->"),
        ("<!—question why—>", OPTIONS, "<!-- question why -->"),
        ("<!-- question why →", OPTIONS, "<!-- question why -->"),
        ("<-- question why -->", OPTIONS, "<!-- question why -->"),
        ("<!--- question why --->", OPTIONS, "<!-- question why -->"),
        ("<!-- quiz steps order -->", "Sort.\n\n1. Secret\n2. Then\n", "<!-- question steps order -->"),
        ("<!-- hint -->", HINTS, "<!-- hints -->"),
        ("<!-- hint 1 -->", "Secret.\n", "<!-- hints -->"),
        ("<!-- [hints] -->", HINTS, "<!-- hints -->"),
        ("<!-- #hints -->", HINTS, "<!-- hints -->"),
        ("&lt;!-- hints --&gt;", HINTS, "<!-- hints -->"),
        ("<!-- pistas -->", HINTS, "<!-- hints -->"),
        ("<!-- hints for the exercise -->", HINTS, "<!-- hints -->"),
        ("<!– hints –>", HINTS, "<!-- hints -->"),
    ],
)
def test_a_near_miss_of_a_marker_is_named_and_shows_no_answers(tmp_path, marker, rest, meant):
    prose, [problem] = served(tmp_path, f"{marker}\n{rest}")
    assert (problem.line, problem.severity) == (FIRST, "error")
    assert f"`{meant}`" in problem.message
    assert ("Secret" in prose, "Right" in prose, "Still here" in prose) == (False, False, True)


@pytest.mark.parametrize("marker", ["<!-- hint -->", "<!– hints –>"])
def test_a_near_miss_at_the_end_of_a_heading_shows_no_hints(tmp_path, marker):
    prose, problems = served(tmp_path, f"## Hints {marker}\n\n1. Secret.\n")
    assert {(each.line, each.severity) for each in problems} == {(FIRST, "error")}
    assert "Secret" not in prose


def test_options_with_no_marker_are_named_and_not_shown(tmp_path):
    prose, [problem] = served(tmp_path, OPTIONS)
    assert (problem.line, problem.severity, "Secret" in prose) == (FIRST + 2, "error", False)


@pytest.mark.parametrize("marker", ["<!-- tarea -->", "<!-- faqs -->", "<!-- quiz -->"])
def test_a_near_miss_that_gives_nothing_away_is_a_warning(tmp_path, marker):
    prose, [problem] = served(tmp_path, f"{marker}\nShown.\n")
    assert (problem.line, problem.severity, "Shown" in prose) == (FIRST, "warning", True)


@pytest.mark.parametrize(
    "body",
    [
        "<!-- hint: reword this -->\nText.",
        "<!-- quiz goes here one day -->\nText.",
        "<!-- note -->\n- [x] Done\n- [ ] Not yet",
        f"```markdown\n<!-- quiz why -->\n{OPTIONS}```",
    ],
)
def test_notes_checklists_and_code_are_left_alone(body):
    assert parse(body)[1] == ()
