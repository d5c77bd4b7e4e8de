"""GitHub's own renderer is the oracle: the same elements must hold the same words."""

import re
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from tests.content.support import html_of

CONSTRUCTS = {
    "two-space nesting": "- errors\n  - protocol\n  - tool",
    "four-space nesting": "- a\n    - b\n        - c",
    "tab nesting": "- a\n\t- b",
    "bullets under numbers": "1. a\n   - b\n2. c",
    "list straight after text": "Codes:\n- -32700\n- -32601",
    "numbers straight after text": "Steps:\n1. a\n2. b",
    "list after text in a quote": "> Codes:\n> - a\n> - b",
    "list starting at three": "3. a\n4. b",
    "numbers with a bracket": "1) a\n2) b",
    "a change of bullet": "- a\n* b\n+ c",
    "loose list": "- a\n\n- b\n\n  more",
    "a year is not a list": "It was\n2026. Then it ended.",
    "fence inside a list": "1. Define it:\n   ```python\n   x = 1\n   ```\n2. Call it",
    "fence inside a quote": "> ```json\n> {}\n> ```",
    "fence straight after text": "Look:\n```\nx\n```",
    "tilde fence": "~~~python\nx = 1\n~~~",
    "fence within a fence": "````md\n```python\nx\n```\n````",
    "longer closing fence": "```\nx\n`````",
    "fence with a title": '```python title="server.py"\nx = 1\n```',
    "unknown language": "```klingon\n<x> & y\n```",
    "indented code": "Text\n\n    x = 1",
    "task list": "- [ ] read\n- [x] write\n- [X] run",
    "nested task list": "- [ ] a\n  - [x] b",
    "numbered task list": "1. [x] a\n2. [ ] b",
    "table": "| a | b |\n| - | - |\n| 1 | 2 |",
    "table without outer pipes": "a | b\n--|--\n1 | 2",
    "table straight after text": "Look:\n| a |\n| - |\n| 1 |",
    "aligned table": "| a | b | c |\n|:--|:-:|--:|\n| 1 | 2 | 3 |",
    "ragged table": "| a | b |\n| - | - |\n| 1 |\n| 1 | 2 | 3 |",
    "pipe in a table's code": "| type |\n| - |\n| `str \\| None` |",
    "pipe in a table's text": "| type |\n| - |\n| a \\| b |",
    "break in a table": "| a |\n| - |\n| x<br>y |",
    "table in a list": "- a\n\n  | x |\n  | - |\n  | 1 |",
    "strikethrough": "~~old~~ and ~older~",
    "snake case": "call get_user_by_id and __init__",
    "nested emphasis": "***a** b* and **a *b***",
    "emphasis inside a word": "un*believ*able",
    "lone stars": "2 * 3 * 4",
    "escapes": r"\*a\* \_b\_ \# \<c\> C:\temp",
    "entities": "&copy; &amp; &#35; AT&T &nope;",
    "comparisons": "a < b and c > d, x<3",
    "backticks in code": "`` a`b `` and ` x `",
    "break by spaces": "a  \nb",
    "break by backslash": "a\\\nb",
    "soft break": "a\nb",
    "bare address": "See https://example.com/a_b_c?x=1.",
    "bare www": "See www.example.com, then go.",
    "address in brackets": "(https://example.com/a_(b))",
    "bare mail": "Write to ada@example.com.",
    "file names are not links": "Open server.py or README.md at example.com",
    "angle link": "<https://example.com>",
    "titled link": '[a](https://example.com "Title")',
    "reference link": "[a][x] and [X]\n\n[x]: https://example.com",
    "image": "![a *cat*](/cat.png)",
    "hash without a space": "#1 is not a heading",
    "closed heading": "## Title ##",
    "underlined headings": "One\n===\n\nTwo\n---",
    "heading straight after text": "Text\n## Title\nMore",
    "rules": "a\n\n---\n\n***\n\n_ _ _",
    "nested quote": "> a\n>> b",
    "lazy quote": "> a\nb",
    "details": "<details>\n<summary>More</summary>\n\n- **a**\n\n</details>",
    "inline html": "<kbd>Ctrl</kbd> H<sub>2</sub>O x<sup>2</sup>",
    "centred html": '<p align="center"><img src="/a.png" alt="a" width="20"></p>',
    "comment": "a <!-- hidden --> b\n\n<!--\nhidden\n-->\n\nc",
    "script shown as text": "a <script>alert(1)</script>",
    "dollars": "It costs $5 or $6.",
    "straight quotes": "\"a\" -- 'b' ... (c)",
}


class Outline(HTMLParser):
    """What a reader would notice, without the wrappers and classes that only style it."""

    def __init__(self, html):
        super().__init__()
        self.parts = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        kept = ("align", "alt", "checked", "href", "src", "start", "title", "width")
        if tag not in ("div", "span"):
            self.parts.append(f"⟨{tag}{sorted((name, value or '') for name, value in attrs if name in kept)}⟩")

    def handle_endtag(self, tag):
        if tag not in ("div", "span", "br", "hr", "img", "input"):
            self.parts.append(f"⟨/{tag}⟩")

    def handle_data(self, data):
        self.parts.append(data)

    def __str__(self):
        return re.sub(r"\s*\n\s*", "\n", re.sub(r"\n*([⟨⟩])\n*", r"\1", "".join(self.parts))).strip()


@pytest.mark.parametrize("markdown", CONSTRUCTS.values(), ids=CONSTRUCTS)
def test_renders_as_github_does(markdown):
    expected = cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)
    assert str(Outline(html_of(markdown))) == str(Outline(expected))
