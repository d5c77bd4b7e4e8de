"""A failure that the exercise's own solution shares is a fault of ours, even where nothing crashes."""

import shutil
from pathlib import Path

import pytest
from django.core.management import call_command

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


def test_the_grade_command_says_that_it_could_not_check_and_still_shows_what_failed(pool, tmp_path, settings, capsys):
    settings.LESSONS_DIR = shutil.copytree(COURSES, tmp_path / "lessons")
    course = settings.LESSONS_DIR / "deployed"
    module = course / "_support" / "forecasts.py"
    module.write_text(module.read_text().replace("degrees[city]}", "degrees[city] + 2}"))

    with pytest.raises(SystemExit) as raised:
        call_command("grade", "upstream", course / "06-upstream" / "solution.py")

    printed = capsys.readouterr().out
    assert raised.value.code == 2
    assert "FAIL" in printed
    assert printed.endswith("its own solution fails too.\n")
