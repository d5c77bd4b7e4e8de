"""A failure that the exercise's own solution shares is a fault of ours, even where nothing crashes."""

import shutil
from pathlib import Path

import pytest

from academy.content.library import load_library
from academy.progress.grader import grade

COURSES = Path(__file__).parents[1] / "fixtures" / "real_servers"


@pytest.mark.parametrize(
    ("lesson_id", "file", "old", "new"),
    [
        ("upstream", "_support/forecasts.py", "degrees[city]}", "degrees[city] + 1}"),
        ("host", "08-host/support/attic.py", "The {word} is", "Nothing is"),
    ],
)
def test_a_support_module_that_answers_wrongly_costs_nothing(pool, tmp_path, lesson_id, file, old, new):
    root = shutil.copytree(COURSES, tmp_path / "lessons")
    sound = load_library(root).lesson(lesson_id).exercise
    assert grade(sound, sound.starter).counts

    module = root / "deployed" / file
    module.write_text(module.read_text().replace(old, new))
    broken = load_library(root).lesson(lesson_id).exercise
    verdict = grade(broken, f"{broken.solution}# mine\n")

    assert (verdict.status, verdict.counts) == ("unavailable", False)
