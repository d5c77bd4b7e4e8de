from tests.progress.conftest import grader  # noqa: F401
