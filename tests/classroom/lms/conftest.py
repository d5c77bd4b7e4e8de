import pytest

from tests.classroom.lms.platform import Lms
from tests.classroom.lms.support import add_link
from tests.classroom.marks.support import term  # noqa: F401


@pytest.fixture
def lms(db, client):
    with Lms(tool="http://testserver") as lms:
        lms.platform = lms.register()
        lms.get_registration().set_tool_key_set(client.get("/lti/keys/").json())
        yield lms


@pytest.fixture
def linked(lms, term):  # noqa: F811
    """The LMS, with a link to the term's assignment."""
    add_link(lms, term.cohort, "course:basics")
    return lms
