from tests.tutor.fixtures import divide, model, verdicts  # noqa: F401
