import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from academy.content.links import element_id
from academy.content.markdown.raw_html import text_of
from tests.content.support import FIRST, html_of, page_of, parse, refusal


@pytest.mark.parametrize(
    "text",
    [
        "transfer_id: <id>",
        "<path> comes first",
        "<name>",
        "Use <your name here> or <tool-name>",
        "SELECT * FROM <table>",
        "error <code>: <summary>",
        "<input> and <source> and <title>",
        "list<T> and dict<K, V>",
        "<table name> comes first",
        "Give <var name>, <a or b>, <img> and <li> in turn",
    ],
)
def test_placeholders_stay_visible(text):
    assert text_of(html_of(text)) == text


def test_a_placeholder_may_share_its_name_with_real_markup():
    html = html_of("Send <code>, as in <code>404</code>.\n\nThen <code> again.")
    assert html == "<p>Send &lt;code&gt;, as in <code>404</code>.</p>\n<p>Then &lt;code&gt; again.</p>"


def test_a_list_in_a_cell_may_leave_its_items_open():
    assert "<ul><li>b</li><li>c</li></ul>" in html_of("| a |\n| - |\n| <ul><li>b<li>c</ul> |")


def test_markdown_goes_on_after_a_placeholder_on_its_own_line():
    assert "<strong>bold</strong>" in html_of("<id>\n**bold**")


def test_placeholders_stay_visible_inside_html():
    assert "Why <id>?" in text_of(html_of("<details>\n<summary>Why <id>?</summary>\n\nBecause.\n\n</details>"))


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def assert_inert(html):
    for tag, attributes in Elements(html).found:
        assert tag not in ("script", "style", "iframe", "svg", "form", "object", "base", "meta", "button")
        assert not [name for name in attributes if name.startswith(("on", "hx-", "style"))]
        assert not re.match(r"\s*(javascript|data):", attributes.get("href") or attributes.get("src") or "", re.I)


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        '<img src="/x" onerror="alert(1)">',
        '<a href="JaVaScRiPt:alert(1)">x</a>',
        '<a href="&#106;avascript:alert(1)">x</a>',
        "[x](javascript:alert(1))",
        '<div><svg onload="alert(1)"></svg><iframe src="/"></iframe></div>',
        '<div hx-get="/me/" hx-trigger="load" style="position:fixed">x</div>',
        '```"><script>alert(1)</script>\nx\n```',
        "```mermaid\nsequenceDiagram\nA->>B: <script>alert(1)</script> #60;script#62;\n```",
        "| a |\n|:-:|\n| b |",
    ],
)
def test_html_runs_nothing_and_has_no_inline_style(markdown):
    assert_inert(html_of(markdown))


def test_raw_html_cannot_pose_as_part_of_the_page():
    html = html_of('<div id="results" class="sample" data-sample="9" data-verdict="passed">x</div>')
    assert html == '<div id="user-content-results">x</div>'


def test_stray_closing_tags_cannot_break_the_page():
    assert html_of("</div></div>\n\ntext") == "<p>text</p>"


PIECES = [
    *("\n", "\n\n", "  ", "> ", "- ", "- [x] ", "- [ ] ", "1. ", "## ", "### ", "a", "`", "___", " -> ", "|", "---"),
    *("```", "```python run\n", "```text request\n", "```json reply\n", "```mermaid\nsequenceDiagram\n", "A->>B: x"),
    *("<!-- question q -->\n", "<!-- question g gaps -->\n", "<!-- question m match -->\n", "<!-- task -->\n"),
    *("<!-- question p predict -->\n", "<!-- question o order -->\n", "<!-- hints -->\n", "<!-- faq -->\n", "<!--"),
    *("<div>", "</div>", "<script>", '<img src=x onerror="', '"', "[^1]", "[^1]: ", "[a](", ")", "> [!NOTE]\n", "\t"),
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_an_inert_page_or_a_problem(body):
    page, problems = parse(body)
    assert page or problems
    for block in page.body if page else ():
        assert_inert(getattr(block, "html", None) or block.prompt_html)


def test_headings_have_githubs_anchors():
    page = page_of("## ¿Qué es `isError`?\n\n## A & B\n\n## A & B")
    assert [section.anchor for section in page.sections] == ["qué-es-iserror", "a--b", "a--b-1"]


def test_a_heading_leaves_the_pages_ids_alone_and_is_still_linked():
    html = html_of("## Results\n\n## Source\n\n[up](#results)")
    assert re.findall(r'id="(.*?)"', html) == ["user-content-results", "user-content-source"]
    assert 'href="#user-content-results"' in html


@pytest.mark.parametrize("lesson_id", ["divide", "question-kinds"])
def test_no_heading_can_take_an_id_that_the_lesson_page_uses(client, learner, lesson_id):
    from academy.content.library import current_library

    client.force_login(learner)
    html = client.get(f"/en/l/{lesson_id}/", follow=True).content.decode()
    own = {element_id(anchor) for anchor in current_library().lesson(lesson_id).pages.document("en").anchors}
    ids = {attributes["id"] for _, attributes in Elements(html).found if "id" in attributes} - own
    assert ids
    assert {name for name in ids if element_id(name) == name} == set(), "Add their first words to _PAGE_WORDS."


def test_a_first_heading_that_repeats_the_title_is_dropped():
    assert html_of("# Sample\n\nText") == "<p>Text</p>"


def test_alerts_are_titled_in_the_pages_language():
    html = html_of("> [!WARNING]\n> Cuidado", "es")
    assert "markdown-alert-warning" in html
    assert text_of(html) == "Advertencia\nCuidado"


def test_footnotes_link_both_ways_and_outlive_a_closing_faq():
    html = html_of("Text[^a]\n\n<!-- faq -->\n### Why?\n\nSo.\n\n[^a]: The note.")
    assert "The note." in html
    assert set(re.findall(r'href="#(.*?)"', html)) == set(re.findall(r'id="(.*?)"', html)) == {"fn-1", "fnref-1-0"}


def test_python_is_highlighted_by_class_and_listed_as_a_sample():
    page = page_of("```json\n{}\n```\n\n```python\nimport mcp\n```")
    assert '<div class="sample" data-sample="0">' in page.body[0].html
    assert '<span class="kn">import</span>' in page.body[0].html
    assert [(sample.code, sample.line, sample.runnable) for sample in page.samples] == [("import mcp\n", 9, False)]


def test_a_diagram_reads_in_order_without_its_styles():
    html = html_of("""
        ```mermaid
        sequenceDiagram
            participant C as Client
            loop until done
            C->>+my-proxy: tools/call: add
            my-proxy--xC: 5
            end
            Note over C,my-proxy: Lost
        ```
    """)
    assert text_of(html).split("\n")[1:] == [
        "Repeat until done",
        "Client to my-proxy: tools/call: add",
        "my-proxy to Client (not delivered): 5",
        "End ",
        "Client, my-proxy: Lost",
    ]
    assert "from-1 to-2 leftward dashed lost" in html


@pytest.mark.parametrize(("diagram", "line"), [("graph TD\nA-->B", 1), ("sequenceDiagram\nrect red", 2)])
def test_a_diagram_that_cannot_be_drawn_is_shown_as_text_with_a_warning(diagram, line):
    page, [problem] = parse(f"```mermaid\n{diagram}\n```")
    assert text_of(page.body[0].html) == diagram
    assert (problem.severity, problem.line) == ("warning", FIRST + line)


@pytest.mark.parametrize(("info", "fix"), [("python runs", "`run`?"), ("request", "`text request`")])
def test_a_slip_that_would_leave_a_sample_unverified_is_pointed_out(info, fix):
    _, [problem] = parse(f"```{info}\nx\n```")
    assert fix in problem.message


def test_a_fence_that_never_closes_is_pointed_out():
    _, [problem] = parse("Text\n\n```python\nx = 1\n\n## Next\n")
    assert (problem.severity, problem.line) == ("warning", FIRST + 2)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("x " * 300_000, "512 KB"),
        ("a\n" * 10_000, "10,000 lines"),
        ("![" * 6_000, "5,000 `[`"),
        (("a<div>" * 3_000 + "\n\n") * 20 + "</div>", "5,000 `<`"),
        (("|a" * 200 + "\n" + "|-" * 200 + "\n" + "|b\n" * 200 + "\n") * 40, "10,000 cells"),
        ("*a " * 7_000, "20,000 characters"),
        (">" * 5_000 + " deep", "nested deeper"),
        ("".join(f"{'  ' * depth}- a\n" for depth in range(30)), "nested deeper"),
        ("<div>\n\n" * 200 + "</div>", "nested deeper"),
        ("<!-- never closed\n\nText", "never ends"),
    ],
    ids=["file", "lines", "brackets", "tags", "cells", "paragraph", "quotes", "lists", "html", "comment"],
)
def test_what_is_past_a_limit_is_refused_by_name(body, cause):
    assert cause in refusal(body).message


def test_nesting_up_to_the_limit_is_kept():
    assert html_of("".join(f"{'  ' * depth}- a\n" for depth in range(20))).count("<ul>") == 20
