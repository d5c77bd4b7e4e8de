import shutil

import pytest

from academy.authoring.lint.suite import Selection, check_lesson, check_library
from academy.content.library import Library
from tests.content.support import edit, line_holding, source, write

HELLO = "basics/01-hello/en.md"
LINK = "../02-divide/en.md"
KINDS = "extras/01-question-kinds/es.md"


def problems_in(lessons_dir, **selection):
    return check_library(Library(lessons_dir), selection=Selection(**selection))


@pytest.mark.parametrize(
    ("name", "old", "new", "at", "severity", "cause"),
    [
        (HELLO, LINK, "../09-nothing/en.md", "09-nothing", "error", "not a lesson"),
        (HELLO, LINK, "../02-divide/solution.py", "solution.py", "error", "not a lesson"),
        (HELLO, LINK, f"{LINK}#toolerror-carries", "#toolerror", "error", "`#toolerror-carries-your-message`"),
        (HELLO, LINK, "#sumary", "#sumary", "error", "`#summary`"),
        (HELLO, LINK, "../07-divide/en.md", "07-divide", "warning", "not on GitHub"),
        (HELLO, "A model", "Text,\nthen ![a](gone.png)", "gone.png", "error", "not an image"),
        (HELLO, "A model", "![a](https://example.com/a.png)", "a.png", "warning", "only from this site"),
        (HELLO, "  > No browser takes part.\n", "", "<!-- question", "warning", "lacks an explanation"),
        (HELLO, "[x] The server", "[x] The server" + ", truly" * 9, "<!-- question", "warning", "by far the longest"),
        (HELLO, "A model", "My own words\n=======\nA model", "=======", "error", "left over from a merge"),
        (HELLO, "A model", "=======\n\nA model", "=======", "error", "left over from a merge"),
        (HELLO, "A model", ">>>>>>> main\n\nA model", ">>>>>>>", "error", "left over from a merge"),
        (HELLO, "A model", "```\na\nb\n=======\n```\n\nA model", "=======", "warning", "left over from a merge"),
        ("basics/en.md", "Three short", "<<<<<<< HEAD\nThree short", "<<<<<<<", "error", "left over from a merge"),
        (KINDS, "id: question-kinds", "id: tipos", "id: tipos", "error", "`question-kinds` in en.md"),
        (KINDS, "[x] `id`", "[ ] `id`", "pick-several", "error", "same ticks"),
        (KINDS, "3. Se ejecuta la función\n", "", "put-in-order", "error", "same answers"),
        ("basics/02-divide/es.md", "2. Compruébalo antes de dividir.\n", "", "---", "error", "2 hints and en.md has 3"),
        ("basics/02-divide/es.md", "<!-- hints", "<!-- requests -->\n- a\n\n<!-- hints", "---", "error", "1 requests"),
        ("extras/en.md", "prerequisites: basics", "prerequisites: [basic]", "[basic]", "error", "These do: basics"),
        ("extras/en.md", "order: 2", "order: 0", "prerequisites", "error", "does not come before"),
        ("extras/es.md", "id: extras", "id: extras\nlevel: advanced", "level", "error", "not as in en.md"),
        ("basics/03-withdraw/scenarios.py", "yield", "yield )", "yield )", "error", "SyntaxError"),
    ],
)
def test_each_problem_has_its_file_line_and_cause(lessons_dir, name, old, new, at, severity, cause):
    edit(lessons_dir / name, old, new)
    [problem] = problems_in(lessons_dir)
    assert (problem.file, problem.line) == (lessons_dir / name, line_holding(lessons_dir / name, at))
    assert problem.severity == severity
    assert cause in problem.message


def test_an_underlined_heading_is_not_a_leftover(lessons_dir):
    edit(lessons_dir / HELLO, "## Summary", "Summary\n=======")
    assert problems_in(lessons_dir) == ()


def test_every_problem_is_reported_and_a_selection_narrows_them(lessons_dir):
    (lessons_dir / "basics/01-hello/es.md").unlink()
    (lessons_dir / "basics/02-divide/solution.py").unlink()
    edit(lessons_dir / KINDS, "question pick-one", "question elige")
    assert [problem.severity for problem in problems_in(lessons_dir)] == ["warning", "error", "error", "error"]
    assert len(problems_in(lessons_dir, courses=["basics"])) == 2
    assert [problem.file.name for problem in problems_in(lessons_dir, lessons=["divide"])] == ["solution.py"]


def test_swapping_a_translations_code_options_is_caught(lessons_dir):
    path = lessons_dir / KINDS
    edit(path, "[x] `id`", "[x] `other`")
    edit(path, "[x] `method`", "[x] `id`")
    edit(path, "[x] `other`", "[x] `method`")
    assert ["same order" in problem.message for problem in problems_in(lessons_dir)] == [True]


def test_an_exercise_without_scenarios_is_refused(lessons_dir):
    write(lessons_dir / "basics/02-divide/scenarios.toml", "# None yet.\n")
    assert any("checks nothing" in problem.message for problem in problems_in(lessons_dir))


def test_without_a_runner_scenarios_py_is_not_executed(lessons_dir):
    path = lessons_dir / "basics/03-withdraw/scenarios.py"
    write(path, f"{path.read_text()}\nopen({str(lessons_dir / 'ran')!r}, 'w').close()")
    assert problems_in(lessons_dir) == ()
    assert not (lessons_dir / "ran").exists()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("scenarios.toml", None, "A function in scenarios.py runs only if"),
        ("scenarios.toml", "[[scenario", "not valid TOML"),
        ("scenarios.py", "pass", "It has no steps"),
    ],
)
def test_python_scenarios_and_their_list_are_checked_without_a_runner(lessons_dir, name, text, cause):
    path = lessons_dir / "basics/03-withdraw" / name
    if text is None:
        path.unlink()
    else:
        write(path, text)
    assert cause in problems_in(lessons_dir)[0].message


def test_one_markdown_file_is_enough_for_a_lesson_and_its_course(tmp_path):
    write(tmp_path / "course/01-a/en.md", source("- [ ] An ordinary task"))
    assert {problem.severity for problem in problems_in(tmp_path)} == {"warning"}


def quiz(places, right):
    questions = ""
    for number, place in enumerate(places):
        options = ["- [ ] aa\n  > No.\n", "- [ ] bb\n  > No.\n"]
        options.insert(place, f"- [x] {right}\n  > Yes.\n")
        questions += f"<!-- question q{number} -->\nWhich?\n{''.join(options)}\n"
    return source(questions)


@pytest.mark.parametrize(
    ("places", "right", "habits"),
    [([0, 1, 2] * 2, "cc", []), ([0, 1, 2] * 2, "longer", ["longest"]), ([1] * 6, "cc", ["second"])],
)
def test_a_course_that_can_be_guessed_is_warned_of(tmp_path, places, right, habits):
    write(tmp_path / "course/01-a/en.md", quiz(places, right))
    messages = [problem.message for problem in problems_in(tmp_path) if "Always" in problem.message]
    assert [message.split()[3] for message in messages] == habits


def test_a_draft_elsewhere_is_checked_as_if_it_were_in_place(lessons_dir, tmp_path):
    library, home = Library(lessons_dir), lessons_dir / "basics/01-hello"
    draft = shutil.copytree(home, tmp_path / "draft")
    write(draft / "new.png", "")
    edit(draft / "en.md", "A model", "![A flow](new.png)")
    assert check_lesson(draft, library, home=home) == ()
    [problem] = check_lesson(draft, library, home=lessons_dir / "basics/09-other")
    assert (problem.file, "already belongs" in problem.message) == (draft / "en.md", True)
