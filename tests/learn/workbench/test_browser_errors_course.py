"""The main job from end to end, on the shipped course: a guest writes a tool and has it graded."""

import pytest
from playwright.sync_api import expect

from academy.content.library import current_library
from academy.grading.exercise import load_exercise

pytestmark = pytest.mark.browser

LESSONS = ("tool-errors", "protocol-vs-tool-errors", "validate-inputs", "fail-safely", "transfer-credits")


@pytest.mark.parametrize(("language", "check"), [("en", "Check"), ("es", "Comprobar")])
def test_each_starter_fails_for_its_reason_and_each_solution_passes(bench, pool, settings, request, language, check):
    settings.LESSONS_DIR = request.config.rootpath / "lessons"
    for lesson_id in LESSONS:
        exercise = load_exercise(current_library().lesson(lesson_id).exercise)
        bench.open(f"/{language}/l/{lesson_id}/").expect_code(exercise.files.starter)

        bench.press(check, "failed")
        reason = bench.results.locator(f"[data-scenario={exercise.starter_fails}]")
        expect(reason).to_have_attribute("data-status", "failed")

        bench.write(exercise.files.solution)
        bench.press(check, "passed")
