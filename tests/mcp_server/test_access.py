"""Every tool, resource and prompt as each role. Marks are planted in a course, and looked for in every reply."""

import pytest

from academy.accounts.models import User
from academy.content.library import current_library
from tests.mcp_server.support import Caller
from tests.progress.support import lock_course

pytestmark = pytest.mark.usefixtures("pool")

CALLS = {
    "list_lessons": {},
    "search_lessons": {"query": "zebra"},
    "read_lesson": {"lesson_id": "divide"},
    "get_exercise": {"lesson_id": "divide"},
    "check_exercise": {"lesson_id": "divide", "source": "pass"},
    "take_hint": {"lesson_id": "divide"},
    "my_progress": {},
    "check_up": {"source": "pass"},
}
PERSONAL = {"check_exercise", "take_hint", "my_progress"}
OF_THE_COURSE = {"read_lesson", "get_exercise", "check_exercise", "take_hint"}
ROLES = ("visitor", "guest", "learner", "author", "instructor", "admin")
LET_IN = {"open": ROLES, "signed-in": ROLES[2:], "members": ROLES[3:], "assigned": ROLES[3:]}


@pytest.fixture
def planted(lessons_dir):
    folder = lessons_dir / "basics/02-divide"
    page = folder / "en.md"
    page.write_text(
        page.read_text().replace("\n## ", "\nA zebra, hiddenprose.\n\n## ", 1).replace("  > ", "  > hiddenwhy ")
    )
    (folder / "solution.py").write_text((folder / "solution.py").read_text() + "# hiddensolution\n")
    current_library().refresh()


def user_in(role, request):
    if role == "instructor":
        return User.objects.create_user("instructor@example.com", is_instructor=True)
    return None if role == "visitor" else request.getfixturevalue(role)


@pytest.mark.parametrize("audience", LET_IN)
@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_what_the_site_gives_it(role, audience, db, planted, lessons_dir, request):
    lock_course(lessons_dir, "basics", audience=audience)
    caller, is_in = Caller(user_in(role, request)), role in LET_IN[audience]
    assert [tool["name"] for tool in caller.request("tools/list")["result"]["tools"]] == list(CALLS)

    results = {tool: caller.call(tool, **arguments) for tool, arguments in CALLS.items()}
    others = [
        caller.request("resources/read", uri="academy://en/lessons/divide"),
        caller.request("prompts/get", name="coach", arguments={"lesson_id": "divide"}),
    ]

    refused = (PERSONAL if role == "visitor" else set()) | (set() if is_in else OF_THE_COURSE)
    assert {tool for tool, result in results.items() if result["isError"]} == refused
    assert ["result" in reply for reply in others] == [is_in, is_in]
    assert ("lessons/divide" in str(caller.request("resources/list"))) == is_in
    assert ("hiddenprose" in str([results, others])) == is_in
    assert not any(mark in str([results, others]) for mark in ("hiddensolution", "hiddenwhy"))
