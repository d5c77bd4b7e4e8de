"""Two authors, or two tabs, on one lesson: merges, stale pages, and what the history keeps."""

import pytest
from django.core.cache import cache

from academy.studio import creating, drafts
from academy.studio.conflicts import conflicts_in
from academy.studio.drafts import marks_of
from tests.studio.support import JSON, as_a_learner, drafted, history_of, workspace

TOP = "\n## "


def write_at_the_top(tab, words, **fields):
    return tab.save(tab.text.replace(TOP, f"\n{words}\n{TOP}", 1), **fields)


def in_history(words, name="en.md"):
    return any(words in text for text in history_of("hello", name))


@pytest.mark.parametrize("drafted_before", [False, True])
def test_edits_far_apart_merge_and_each_editor_gets_the_others(ana, bo, drafted_before):
    first = ana.open("hello")
    if drafted_before:
        first.append("Before.")
    second = bo.open("hello")
    first.append("First.")
    reply = write_at_the_top(second, "Second.")
    assert (reply["merged"], reply["conflict"]) == (True, False)
    first.append("Third.")
    assert first.text == drafted("hello")
    assert all(words in first.text for words in ("First.", "Second.", "Third."))
    assert "Published." in first.publish()


def test_a_tab_that_missed_a_merge_does_not_undo_it(ana, bo):
    first, second = ana.open("hello"), bo.open("hello")
    first.append("First.")
    write_at_the_top(second, "Sec", lose_reply=True)
    assert not second.replace("\nSec\n", "\nSecond.\n")["conflict"]
    assert all(words in drafted("hello") for words in ("First.", "Second."))


def test_a_text_whose_base_has_been_forgotten_is_kept_to_be_compared(ana, bo):
    first = ana.open("hello")
    first.append("One.")
    second = bo.open("hello")
    first.append("Two.")
    cache.clear()
    assert write_at_the_top(second, "Second.")["conflict"]
    assert b"Second." in workspace("hello").draft.rivals[0].content


def test_a_request_that_arrives_late_does_not_undo_a_later_one(ana):
    tab = ana.open("hello")
    start = tab.text
    tab.save(f"{start}Later.\n", serial=2, lose_reply=True)
    tab.save(f"{start}Earlier.\n", serial=1)
    assert drafted("hello") == f"{start}Later.\n"


@pytest.mark.parametrize("saved_before", [True, False])
def test_an_edit_by_git_far_from_the_draft_is_merged(ana, lessons_dir, saved_before):
    path, tab = lessons_dir / "basics/01-hello/en.md", ana.open("hello")
    if saved_before:
        write_at_the_top(tab, "Early.")
    path.write_text(path.read_text() + "\nFrom git.\n")
    write_at_the_top(tab, "From the studio.")
    assert "Published." in tab.publish()
    assert all(words in path.read_text() for words in ("From git.", "From the studio."))


def test_combining_marks_only_the_lines_that_clash(ana, bo):
    first, second = ana.open("hello"), bo.open("hello")
    write_at_the_top(first, "Apart.")
    first.append("First.")
    second.append("Second.")
    bo.resolve("hello", "both")
    before, clash = drafted("hello").split("<<<<<<< (1)\n")
    assert "Apart." in before
    assert clash.startswith("First.\n=======\nSecond.\n>>>>>>> (2)\n")


def test_write_replies_leaves_an_editor_that_is_in_conflict_alone(ana, bo, monkeypatch):
    def update_replies(folders, runner, home):
        page = folders[0] / "en.md"
        page.write_text(page.read_text() + "\nA reply.\n")
        return [page]

    monkeypatch.setattr("academy.studio.linting.update_replies", update_replies)
    first, second = ana.open("hello"), bo.open("hello")
    first.append("First.")
    second.append("Second.")
    reply = second.press("replies")
    assert (reply["rewritten"], reply["conflict"]) == (None, True)
    second.append("x")
    assert b"Second." in workspace("hello").draft.rivals[0].content


def test_ordinary_typing_makes_no_versions_and_a_large_deletion_makes_one(ana):
    tab = ana.open("hello")
    tab.append("A tpyo.")
    tab.replace("tpyo", "typo")
    ana.open("hello", "es.md").append("Otro archivo.")
    tab.append("A long paragraph. " * 20)
    assert not history_of("hello")
    tab.save("")
    assert in_history("A long paragraph.")


def test_the_history_keeps_words_that_a_coauthor_types_over(ana, bo):
    ana.open("hello").append("Hers.")
    bo.open("hello").replace("Hers.", "His.")
    assert in_history("Hers.")


@pytest.mark.parametrize(
    "replace",
    [
        lambda bo: bo.post("lessons/hello/changes/discard/"),
        lambda bo: bo.post("lessons/hello/files/remove/", name="en.md"),
        lambda bo: bo.open("hello").replace("Hers.", "His."),
    ],
)
def test_a_text_that_is_set_aside_is_credited_to_whoever_wrote_it(ana, bo, author, replace):
    ana.open("hello").append("Hers.")
    replace(bo)
    (version,) = bo.get("lessons/hello/history/").context["versions"]
    assert (version.signature.author_id, version.coauthor_ids) == (author.pk, [])


def test_a_draft_by_two_authors_names_both(ana, bo):
    ana.open("hello").append("Hers.")
    bo.open("hello", "es.md").append("Suyo.")
    bo.post("lessons/hello/changes/discard/")
    assert "Admin, Author ·" in bo.get("lessons/hello/history/").text


@pytest.mark.parametrize("name", ["en.md", "es.md"])
@pytest.mark.parametrize("typing", [False, True])
def test_publish_refuses_an_edit_that_its_tab_has_not_seen(ana, bo, name, typing):
    tab = ana.open("hello")
    write_at_the_top(tab, "Ready.")
    bo.open("hello", name).append("Half-writ")
    fields = {"text": tab.text.replace("Ready.", "All ready.")} if typing else {}

    assert f"has edited {name} since you opened" in tab.press("publish", **fields)["parts"]["report"]

    assert "Half-writ" not in as_a_learner("hello", name[:2]).text
    assert "Published." in ana.open("hello").publish()


def test_publishing_again_says_that_it_is_done(ana):
    tab = ana.open("hello")
    tab.append("More.")
    tab.press("publish", lose_reply=True)
    assert "Learners already have the version that you see here" in tab.publish()
    assert [version.event for version in workspace("hello").subject.store.versions()] == ["published", "found"]


@pytest.mark.parametrize("action", ["changes/discard", "files/remove", "history/1", "withdraw"])
def test_an_old_page_replaces_no_edit_that_it_has_not_seen(ana, bo, action):
    ana.open("hello").append("Discarded.")
    ana.post("lessons/hello/changes/discard/")
    marks = marks_of(workspace("hello"))
    bo.open("hello").append("Newer.")

    assert "since you opened" in ana.post(f"lessons/hello/{action}/", name="en.md", draft_seen=marks).text
    assert "Newer." in drafted("hello")

    marks = marks_of(workspace("hello"))
    for _press in range(2):
        assert ana.post(f"lessons/hello/{action}/", name="en.md", draft_seen=marks).status_code == 302
    assert sum("Newer." in text for text in history_of("hello")) == 1
    assert not conflicts_in(workspace("hello"))


def test_a_full_store_takes_no_more_but_its_draft_can_be_published(ana, monkeypatch):
    tab = ana.open("hello")
    tab.append("Fits.")
    monkeypatch.setattr(drafts, "MAX_STORE_BYTES", 1)
    monkeypatch.setattr(creating, "MAX_SUBJECTS", 1)
    reply = tab.append("Too much.")
    assert not reply["saved"]
    assert "have reached the limit" in reply["parts"]["report"]
    assert "1 lessons and courses at most" in ana.post("new-lesson/", course="basics", title_en="New").text
    assert "Published." in tab.publish()


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("new-lesson/", {"course": "basics", "title_en": "Twice"}),
        ("new-course/", {"title_en": "Twice"}),
        ("lessons/divide/files/add/", {"name": "support/twice.py"}),
        ("lessons/hello/exercise/", {}),
        ("lessons/hello/rename/", {"course": "extras", "slug": "twice"}),
    ],
)
def test_a_second_press_gets_the_reply_of_the_first(ana, path, fields):
    first, second = (ana.post(path, submission="one form", **fields) for _press in range(2))
    assert (second.status_code, second.url) == (302, first.url)


def test_choosing_a_version_twice_is_not_called_a_new_change(ana, bo):
    first, second = ana.open("hello"), bo.open("hello")
    first.append("First.")
    second.append("Second.")
    fields = {"key": conflicts_in(workspace("hello"))[0].key, "choice": "mine", "submission": "one form"}
    assert [bo.post("lessons/hello/changes/resolve/", **fields).status_code for _press in range(2)] == [302, 302]


def test_an_editor_left_open_does_not_write_for_the_next_person(ana, bo, author):
    tab = ana.open("hello")
    fields = {"text": "Hers.", "seen": tab.seen, "learner": author.storage_key}
    assert bo.client.post(tab.address, fields, headers=JSON).status_code == 403
    assert not workspace("hello").draft
