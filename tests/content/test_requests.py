"""A lesson's requests: what a user might ask of the exercise's server."""

import pytest

from academy.content.records import Prose
from tests.content.support import parse


@pytest.mark.parametrize("heading", ["## Requests\n\n", ""])
def test_requests_are_plain_text_and_no_part_of_the_body(heading):
    page, problems = parse(f"Text.\n\n<!-- requests -->\n{heading}- Is *3* <\n  `4`?\n- Why?\n\n## More\n\nOn.")
    assert (page.user_requests, problems) == (("Is 3 < 4?", "Why?"), ())
    body = "".join(block.html for block in page.body if isinstance(block, Prose))
    assert "Why?" not in body
    assert "On." in body


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!-- requests -->\n## Requests\n\nAsk for the time.\n", "not a request"),
        ("<!-- peticiones -->\n## Peticiones\n\n- ¿Qué hora es?\n", "Write `<!-- requests -->`"),
    ],
)
def test_a_slip_in_the_requests_is_reported(text, cause):
    [problem] = parse(text)[1]
    assert cause in problem.message
