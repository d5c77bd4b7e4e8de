"""The version of the lessons that a page must have been made from."""

from time import monotonic

from academy.content.library import current_library

# Each look at a file lets go of the GIL, and under load the threads then spend their time handing it to one another.
# So a page in heavy demand is looked up a few times in each short stretch, and any other page every time.
_STRETCH_SECONDS = 0.1
_LOOKS_PER_STRETCH = 8


class Editions:
    """Safe to share between threads: a lost update only means one more look."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._stretch = 0.0
        self._looks: dict[tuple[str | None, str | None], tuple[int, str]] = {}

    def of(self, course_id: str | None, lesson_id: str | None) -> str:
        if (stretch := monotonic() // _STRETCH_SECONDS) != self._stretch:
            self._stretch, self._looks = stretch, {}
        looks, version = self._looks.get((course_id, lesson_id), (0, ""))
        if looks < _LOOKS_PER_STRETCH:
            version = _look(course_id, lesson_id)
            self._looks[course_id, lesson_id] = (looks + 1, version)
        return version


def _look(course_id: str | None, lesson_id: str | None) -> str:
    library = current_library()
    # The library notices an edit when it is asked for what was edited.
    if lesson_id:
        library.lesson(lesson_id)
    elif course_id:
        library.course(course_id)
    return library.version
