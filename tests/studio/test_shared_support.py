"""Lessons that import their course's `_support/`, in the studio."""

import pytest

from academy.content.library import current_library
from tests.studio.support import drafted, snapshot

SAMPLE = "```python script\nimport rates\nprint(rates.TAX)\n```\n"


@pytest.fixture(autouse=True)
def shared(lessons_dir):
    folder = lessons_dir / "basics/_support"
    folder.mkdir()
    (folder / "rates.py").write_text("TAX = 21\n")
    for page in lessons_dir.glob("basics/01-hello/*.md"):
        page.write_text(page.read_text().replace("\n## ", f"\n{SAMPLE}\n## ", 1))
    return folder


def test_a_drafts_samples_import_it(ana, pool):
    ana.open("hello").press("replies")

    assert "```text output\n21\n```" in drafted("hello")


def test_a_lesson_is_not_moved_away_from_a_module_that_it_imports(ana, lessons_dir):
    before = snapshot(lessons_dir)
    assert "uses _support/rates.py" in ana.rename("hello", course="extras").text
    assert snapshot(lessons_dir) == before

    ana.rename("divide", course="extras")
    assert current_library().lesson("divide").course_id == "extras"
