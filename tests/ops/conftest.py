from tests.tutor.fixtures import model  # noqa: F401
