import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.accounts.support import browser_of


@pytest.mark.parametrize("lesson_id", ["divide", "withdraw"], ids=["exercise", "lab"])
@pytest.mark.parametrize("earlier", [[], ["fail"]], ids=["at once", "after a failure"])
def test_a_first_passing_check_makes_few_queries_and_locks_only_its_learner(learner, lesson_id, earlier):
    browser, url = browser_of(learner), f"/en/workbench/{lesson_id}/check/"
    for source in [*earlier, "pass"]:
        fields = {"source": source, "version": len(earlier)}
        with CaptureQueriesContext(connection) as queries:
            reply = browser.post(url, fields, headers={"Accept": "application/json"})
    statements = [query["sql"] for query in queries]
    assert reply.json()["status"] == "passed"
    assert len(statements) <= 35, "\n".join(statements)
    locks = [sql for sql in statements if "advisory" in sql or "LOCK TABLE" in sql or "FOR UPDATE" in sql]
    assert [sql for sql in locks if f'"accounts_user"."id" IN ({learner.pk})' not in sql] == []
