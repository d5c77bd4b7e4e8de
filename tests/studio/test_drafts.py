"""Saving, previewing, and two texts for one file."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import timezone

from academy.studio.autosave import save_text
from academy.studio.store import Signature
from tests.studio.support import as_a_learner, drafted, history_of, snapshot, workspace


def test_a_draft_is_previewed_and_learners_see_none_of_it(ana, lessons_dir):
    before = snapshot(lessons_dir)
    reply = ana.open("hello").append("## Extra\n\nA **bold** `<id>`")
    assert "<strong>bold</strong> <code>&lt;id&gt;</code>" in reply["parts"]["preview"]
    assert "A **bold**" in ana.open("hello").text
    assert snapshot(lessons_dir) == before
    assert "bold</strong>" not in as_a_learner("hello").text


def test_a_problem_is_given_with_its_line(ana):
    tab = ana.open("hello")
    reply = tab.append("[lost](../99-nowhere/en.md)")
    line = tab.text.count("\n")
    assert [fault["line"] for fault in reply["faults"]] == [line]
    assert f"en.md:{line}" in reply["parts"]["report"]


def test_what_an_author_types_never_becomes_script(ana):
    tab = ana.open("hello")
    reply = tab.append("</textarea><script>alert(1)</script> [x](<../<script>/en.md>)")
    assert "<script>" not in "".join(reply["parts"].values())
    assert "<script>alert" not in ana.get("lessons/hello/").text + ana.get("lessons/hello/changes/").text


def test_the_line_endings_of_a_textarea_give_the_same_lesson(ana):
    tab = ana.open("hello")
    original = tab.text
    tab.save(original.replace("\n", "\r\n"))
    assert not workspace("hello").draft
    tab.save(f"{original}\nMore.\n".replace("\n", "\r\n"))
    assert workspace("hello").files["en.md"] == f"{original}\nMore.\n".encode()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_file_in_another_encoding_opens_as_its_text(ana, lessons_dir, encoding):
    text = "---\nid: hello\ntitle: Ñandú\n---\n\n¿Qué?\n"
    (lessons_dir / "basics/01-hello/es.md").write_bytes(text.encode(encoding))
    tab = ana.open("hello", "es.md")
    assert tab.text == text
    tab.save(text)
    assert not workspace("hello").draft


def test_an_oversized_text_is_refused_and_handed_back(ana):
    tab = ana.open("hello")
    page = ana.client.post(tab.address, {"text": "word " * 120_000, "seen": tab.seen}).text
    assert "512 KB at most" in page
    assert "word " * 120_000 in page
    assert not workspace("hello").draft


@pytest.mark.parametrize(
    ("choice", "kept"), [("mine", ["Second."]), ("theirs", ["First."]), ("both", ["First.", "Second."])]
)
def test_the_second_of_two_authors_gets_a_comparison_and_neither_text_is_lost(ana, bo, choice, kept):
    first, second = ana.open("hello"), bo.open("hello")
    assert not first.append("First.")["conflict"]
    assert second.append("Second.")["conflict"]
    assert "Second." not in drafted("hello")
    page = bo.get("lessons/hello/changes/").text
    assert "<del>First.</del>" in page
    assert "<ins>Second.</ins>" in page
    assert "two versions" in first.publish()

    bo.resolve("hello", choice)
    assert [words for words in ("First.", "Second.") if words in drafted("hello")] == kept
    assert all(any(words in text for text in history_of("hello")) for words in ("First.", "Second."))
    assert ("marker lines" if choice == "both" else "Published.") in bo.open("hello").publish()


def test_a_choice_applies_only_to_the_texts_that_were_compared(ana, bo):
    first, second = ana.open("hello"), bo.open("hello")
    first.append("First.")
    second.append("Second.")
    key = bo.get("lessons/hello/changes/").context["conflicts"][0][0].key
    first.append("Later.")
    assert "changed again" in bo.post("lessons/hello/changes/resolve/", key=key, choice="mine").text
    assert "Later." in drafted("hello")


def test_a_stale_tab_that_goes_on_typing_keeps_one_version(ana):
    first, second = ana.open("hello"), ana.open("hello")
    first.append("First.")
    second.append("Second.")
    second.append("Third.")
    (rival,) = workspace("hello").draft.rivals
    assert b"Third." in rival.content


def test_a_stale_tab_in_which_nothing_was_typed_is_no_conflict(ana, bo):
    first, second = ana.open("hello"), bo.open("hello")
    first.append("First.")
    assert not second.save(second.text)["conflict"]
    assert "First." in drafted("hello")


def test_a_tab_that_never_heard_back_does_not_conflict_with_itself(ana):
    tab = ana.open("hello")
    seen = tab.seen
    tab.append("One.")
    tab.seen = seen
    assert not tab.append("Two.")["conflict"]


def test_authors_on_different_files_do_not_meet(ana, bo):
    english, spanish = ana.open("hello"), bo.open("hello", "es.md")
    english.append("First.")
    assert not spanish.append("Segundo.")["conflict"]
    assert "Published." in ana.open("hello").publish()


@pytest.mark.parametrize("saved_before", [True, False])
def test_a_file_changed_by_git_is_compared_and_not_overwritten(ana, lessons_dir, saved_before):
    path, tab = lessons_dir / "basics/01-hello/en.md", ana.open("hello")
    if saved_before:
        tab.append("Early.")
    path.write_text(path.read_text() + "\nFrom git.\n")
    tab.append("From the studio.")
    assert "two versions" in tab.publish()
    assert "From git." in path.read_text()
    assert "<del>From git.</del>" in ana.get("lessons/hello/changes/").text

    ana.resolve("hello", "mine")
    assert "Published." in tab.publish()
    assert "From the studio." in path.read_text()
    assert any("From git." in text for text in history_of("hello"))


def test_saves_at_the_same_moment_are_all_kept():
    start = workspace("hello")

    def save(number):
        seen, signature = start.fingerprint("en.md"), Signature(None, timezone.now())
        return save_text(start.subject, "en.md", f"text {number}", seen=seen, tab=str(number), signature=signature)

    with ThreadPoolExecutor(4) as threads:
        assert sum(saved.conflict for saved in threads.map(save, range(4))) == 3
    after = workspace("hello")
    texts = {after.files["en.md"], *(rival.content for rival in after.draft.rivals)}
    assert texts == {f"text {number}".encode() for number in range(4)}


def test_a_discarded_draft_can_be_restored(ana):
    ana.open("hello").append("Second thoughts.")
    ana.post("lessons/hello/changes/discard/")
    assert not workspace("hello").draft
    ana.post("lessons/hello/history/1/")
    assert "Second thoughts." in drafted("hello")
