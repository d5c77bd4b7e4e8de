import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from academy.tutor.markup import code_blocks, fenced, from_html, from_plain, to_html
from academy.tutor.spoilers import withhold_code

HANDLER = 'def divide(a, b):\n    if b == 0:\n        raise ToolError("no")\n    return a / b'


def visible_text(markdown):
    return html.unescape(re.sub("<[^>]+>", "", to_html(markdown))).strip()


@pytest.mark.parametrize(
    "reply",
    [
        "<script>alert(1)</script>",
        '<img src="https://tracker.example/a.png" onerror="alert(1)">',
        "![a](https://tracker.example/a.png)",
        "![a][b]\n\n[b]: https://tracker.example/a.png",
        "[Sign in](https://tracker.example/)",
        "[Sign in](//tracker.example/)",
        "[Sign in](/\\tracker.example/)",
        "<https://tracker.example/>",
        "[a](javascript:alert(1))",
        "[a](/en/accounts/logout/)",
        '<form hx-post="/en/me/" hx-trigger="load"></form>',
        '```"><script>alert(1)</script>\nx\n```',
    ],
)
def test_a_reply_can_hold_no_script_image_or_outside_link(reply):
    assert set(re.findall(r"<(\w+)", to_html(reply))) <= {"p", "pre", "code"}


def test_links_to_lessons_and_formatting_are_kept():
    assert to_html("**See** [`it`](/es/l/tool-errors/#qué-pasa)") == (
        '<p><strong>See</strong> <a href="/es/l/tool-errors/#qu%C3%A9-pasa"><code>it</code></a></p>\n'
    )


@pytest.mark.parametrize(
    "text", ["transfer_id: <id>", "2 * 3 * 4", "__init__ and _meta", "[a](/en/l/b/)", "&amp; \\n", "# a"]
)
def test_feedback_and_lessons_stay_text(text):
    assert visible_text(from_plain(text)) == text
    assert visible_text(from_html(f"<p>{html.escape(text)}</p>")) == text


def test_tables_and_headings_are_laid_out():
    shown = to_html("## Codes\n\n| Code | Means |\n| :-- | --- |\n| `1` | <b>x</b> |\n\n---")

    assert all(part in shown for part in ("<p><strong>Codes</strong></p>", "<th>Code</th>", "<td>&lt;b&gt;x"))
    assert not any(part in shown for part in ("#", "|", "---", "style"))


def test_a_table_of_padding_is_left_as_text():
    assert "<td" not in to_html("|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "b\n" * 200)


def test_a_lesson_keeps_its_code_and_lists():
    lesson = "<p>Use <code>a_b</code>:</p><ul><li><p>one</p></li></ul><pre><code><span>if</span> a:\n  b\n</code></pre>"

    assert from_html(lesson) == "Use `a_b`:\n\n- one\n\n```\nif a:\n  b\n```"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("`~\n a#", max_size=30))
def test_no_text_can_close_its_own_fence(text):
    [(covered, _)] = code_blocks(fenced(text))

    assert len(covered) == fenced(text).count("\n") + 1


@pytest.mark.parametrize(
    "reply",
    [
        f"```python\n{HANDLER}\n```",
        f"~~~\n{HANDLER}",
        f"```\n{HANDLER}\n```".replace("\n", "\r\n"),
        "Here:\n\n" + re.sub("(?m)^", "    ", HANDLER),
        "1. Here:\n" + re.sub("(?m)^", "   ", f"```\n{HANDLER}\n```"),
        "\n\nthen\n\n".join(fenced(line) for line in HANDLER.splitlines()),
    ],
)
def test_a_whole_handler_is_held_back(reply):
    shown = withhold_code(reply, source="")

    assert "ToolError" not in shown
    assert "left out" in shown


def test_a_short_example_and_the_learners_own_lines_are_shown():
    reply = f"Look:\n\n{fenced(HANDLER)}\n\nYou need:\n\n```\nimport json\n```"

    assert withhold_code(reply, source=HANDLER) == reply


def test_no_part_of_a_withheld_block_shows_while_it_streams():
    reply = f"Try this:\n\n{fenced(HANDLER)}\n\nDone."

    assert not any("def" in withhold_code(reply[:end], source="", finished=False) for end in range(len(reply) + 1))
