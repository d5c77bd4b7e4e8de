"""A lesson's exercise, for pages that must go on working while an author has it broken."""

import logging

from academy.content.records import Lesson
from academy.grading.exercise import Exercise, ExerciseError, load_exercise

logger = logging.getLogger(__name__)


def exercise_of(lesson: Lesson) -> Exercise | None:
    """None if it has no exercise, or if the exercise's files have a fault."""
    try:
        return load_exercise(lesson.exercise) if lesson.exercise else None
    except ExerciseError as error:
        logger.error("The exercise of %s cannot be loaded: %s", lesson.id, error)
        return None
