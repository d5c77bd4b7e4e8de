from tests.classroom.marks.support import term  # noqa: F401
