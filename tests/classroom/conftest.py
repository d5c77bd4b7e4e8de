from tests.reports.conftest import as_admin, school, today  # noqa: F401
