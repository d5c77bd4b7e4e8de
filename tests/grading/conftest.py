import pytest
from django.conf import settings

from academy.content.library import load_library
from academy.content.records import ExerciseFiles
from academy.grading.exercise import load_exercise

WORDS = 'title = {en="t", es="t"}\nexpects = {en="e", es="e"}\nwhy = {en="w", es="w"}\n'


@pytest.fixture(scope="session")
def shipped(request):
    """An exercise of the shipped courses, by its lesson's id."""
    library = load_library(request.config.rootpath / "lessons")
    return lambda lesson_id: load_exercise(library.lesson(lesson_id).exercise)


@pytest.fixture(scope="session")
def lab(shipped):
    return shipped("transfer-credits")


@pytest.fixture
def divide():
    return load_exercise(load_library(settings.LESSONS_DIR).lesson("divide").exercise)


@pytest.fixture
def exercise_of(tmp_path):
    """An exercise from the text of its files. WORDS stands for a scenario's title, expects and why."""

    def make(toml, python="", support=None, wrong=None, servers=None):
        toml = toml.replace("WORDS", WORDS)
        return load_exercise(
            ExerciseFiles(tmp_path, "", "", toml, python, support or {}, wrong or {}, servers or {}, toml + python)
        )

    return make
