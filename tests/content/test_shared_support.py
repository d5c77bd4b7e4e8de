"""A course's `_support/`, which all of its lessons and their samples can import."""

import pytest

from academy.authoring.lint.runner import Runner
from academy.authoring.lint.suite import check_lesson, check_library
from academy.content.library import current_library
from academy.grading.exercise import load_exercise

SAMPLE = "\n```python script\nimport rates\nprint(rates.TAX)\n```\n\n```text output\n21\n```\n"


@pytest.fixture
def shared(lessons_dir):
    folder = lessons_dir / "basics/_support"
    folder.mkdir()
    (folder / "rates.py").write_text("TAX = 21\n")
    return folder


def errors(problems):
    return [problem.message for problem in problems if problem.severity == "error"]


def test_every_lesson_of_the_course_gets_it_under_its_own_files(shared):
    (shared / "bank.py").write_text("shadowed")
    library = current_library()
    withdraw = library.lesson("withdraw").exercise

    assert library.lesson("hello").support == {"bank.py": "shadowed", "rates.py": "TAX = 21\n"}
    assert library.lesson("question-kinds").support == {}
    assert (withdraw.shared, "balances" in withdraw.support["bank.py"]) == ({"rates.py"}, True)
    assert errors(check_library(library)) == []


def test_an_edit_is_seen_at_once_and_changes_the_exercises_digest(shared):
    before = current_library().lesson("divide").exercise
    (shared / "rates.py").write_text("TAX = 10\n")
    after = current_library().lesson("divide").exercise

    assert after.support == {"rates.py": "TAX = 10\n"}
    assert after.digest != before.digest


def test_a_file_that_cannot_be_read_is_reported_and_its_earlier_text_stands(shared):
    current_library().lesson("divide")
    (shared / "rates.py").write_bytes(b"\0\1\2" * 50)

    assert current_library().lesson("divide").exercise.support == {"rates.py": "TAX = 21\n"}
    assert {problem.file for problem in current_library().problems} == {shared / "rates.py"}


def test_a_shared_module_is_shown_beside_the_editor_if_the_starter_imports_it(shared):
    assert list(load_exercise(current_library().lesson("withdraw").exercise).panes) == ["bank.py"]
    starter = shared.parent / "03-withdraw/starter.py"
    starter.write_text(f"from rates import TAX\n{starter.read_text()}")
    assert list(load_exercise(current_library().lesson("withdraw").exercise).panes) == ["rates.py", "bank.py"]


def test_a_sample_imports_it_and_is_proved_again_when_it_changes(shared, pool):
    lesson, runner = shared.parent / "01-hello", Runner(lambda: pool)
    for page in lesson.glob("*.md"):
        page.write_text(page.read_text().replace("\n## ", f"{SAMPLE}\n## ", 1))

    assert errors(check_lesson(lesson, current_library(), runner)) == []
    (shared / "rates.py").write_text("TAX = 10\n")
    assert "It is `10`" in errors(check_lesson(lesson, current_library(), runner))[0]


def test_the_folder_without_its_underscore_is_explained(shared):
    shared.rename(shared.with_name("support"))
    current_library().refresh()

    assert errors(check_library(current_library())) == [
        "Modules that a course's lessons share go in `_support`. Rename this folder."
    ]
