"""`academy new_lesson`: a lesson that already passes its checks."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from academy.authoring.management.output import short_path
from academy.authoring.scaffold import ScaffoldError, create_lesson, is_in_package
from academy.content.languages import offered_languages
from academy.content.library import current_library
from academy.content.text import Text


class Command(BaseCommand):
    help = "Add a lesson, in every language, to the end of a course. A course that does not exist is made."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("course_id", metavar="COURSE")
        parser.add_argument("lesson_id", metavar="ID", help="The lesson's permanent id, such as retry-safely.")
        parser.add_argument("--title", default="", help="The title, for each language that has no other.")
        parser.add_argument("--title-es", default="", help="The title in Spanish.")
        parser.add_argument("--no-exercise", action="store_true", help="Leave out the exercise.")

    def handle(
        self, *, course_id: str, lesson_id: str, title: str, title_es: str, no_exercise: bool, **options: Any
    ) -> None:
        try:
            folder = create_lesson(
                current_library(), course_id, lesson_id, Text(title, title_es), exercise=not no_exercise
            )
        except ScaffoldError as error:
            raise CommandError(str(error)) from None
        self.stdout.write(
            f"Created {short_path(folder)}. It is on the site at /{offered_languages()[0]}/l/{lesson_id}/."
        )
        self.stdout.write(f"Edit its files, then run: academy check_lessons --lesson {lesson_id} --update-replies")
        if is_in_package(current_library(), folder.parent.parent):
            self.stderr.write(
                "Warning: this folder is inside the installed package, so an upgrade will delete the lesson. "
                "To keep it, move it to a course in a folder that ACADEMY_EXTRA_LESSONS names. "
                "Or run `academy copy_lessons FOLDER`, and set ACADEMY_LESSONS_DIR to that folder."
            )
