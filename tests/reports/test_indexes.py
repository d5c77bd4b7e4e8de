import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.reports.support import answer_hello, check, june


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL chooses indexes by statistics")
def test_a_learners_own_requests_never_read_a_whole_lesson(client, learner):
    client.force_login(learner)
    with CaptureQueriesContext(connection) as queries:
        answer_hello(learner, june(1), 1)
        check(learner, "withdraw", june(1), "overdraft", "pass")
        for path in ["l/withdraw/", "l/withdraw/tutor/", "", "me/", "review/"]:
            assert client.get(f"/en/{path}", follow=True).status_code == 200

    with connection.cursor() as cursor:
        reads = [query["sql"] for query in queries if query["sql"].lstrip().startswith("SELECT")]
        steps = {row[3] for sql in reads for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()}
    searches = [step for step in steps if re.search(r"\b(lesson_id|day|created_at)[=<>]", step)]
    assert searches
    assert [step for step in searches if "user_id=" not in step] == []
