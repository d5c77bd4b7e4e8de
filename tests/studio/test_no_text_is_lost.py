"""Two authors in three tabs do random things through every action of the studio, and no text is lost.

Every edit types a word that is used once, so a word can be followed through drafts, conflicts and the history.
"""

import itertools
import re

import hypothesis
import pytest
from django.core.cache import cache
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from academy.content.library import current_library
from academy.studio.conflicts import conflicts_in
from academy.studio.workspace import Subject
from tests.studio.test_files import picture

EXAMPLES, STEPS = 8, 30

tabs = st.integers(0, 2)
names = st.sampled_from(["en.md", "en.md", "es.md"])
sections = st.sampled_from(["## One\n", "## Two\n"])


def words_in(*contents):
    return {word for content in contents for word in re.findall(r"word\d+x", str(content))}


def write_lessons(root):
    for folder in ("course", "course/01-owl", "course/02-wren"):
        (root / folder).mkdir(parents=True)
        lesson_id = folder.split("-")[-1]
        body = "## One\n\nSee [wren](../02-wren/en.md).\n\n## Two\n\nText.\n" if lesson_id == "owl" else "Text.\n"
        for name in ("en.md", "es.md"):
            (root / folder / name).write_text(f"---\nid: {lesson_id}\ntitle: A bird\n---\n\n{body}")


def add_a_reply(folders, runner, home):
    """Stands in for the sandbox."""
    pages = sorted(folders[0].glob("*.md"))
    for page in pages:
        page.write_text(page.read_text() + "\nA reply.\n")
    return pages


class Studio(RuleBasedStateMachine):
    def __init__(self, authors):
        super().__init__()
        self.subject = Subject(current_library(), "lesson", "owl")
        self.authors, self.tabs, self.shown = authors, {}, {}
        # Each word that the server has accepted, and who typed it.
        self.typed = {}
        self.fresh_words = (f"word{number}x" for number in itertools.count())
        for number in range(3):
            self.reload(number, "en.md")

    def drafted_words(self):
        return words_in(*self.subject.read().files.values())

    def post(self, number, path, **fields):
        """Send a form from a page that is as old as the tab."""
        response = self.authors[number].post(f"lessons/owl/{path}/", draft_seen=self.tabs[number].marks, **fields)
        assert response.status_code in (302, 422)

    @rule(number=tabs, name=names)
    def reload(self, number, name):
        if name in self.subject.read().files:
            self.tabs[number], self.shown[number] = self.authors[number].open("owl", name), self.drafted_words()

    @rule(number=tabs, section=sections, lose_reply=st.booleans())
    def type(self, number, section, lose_reply):
        tab, word = self.tabs[number], next(self.fresh_words)
        tab.save(tab.text.replace(section, f"{section}{word}\n", 1), lose_reply=lose_reply)
        self.typed[word] = self.authors[number]
        self.shown[number].add(word)

    @rule(first=tabs, second=tabs, one=sections, other=sections)
    def type_in_two_tabs(self, first, second, one, other):
        self.type(first, one, lose_reply=False)
        self.type(second, other, lose_reply=False)

    @rule(number=tabs)
    def erase(self, number):
        tab = self.tabs[number]
        if word := min(words_in(tab.text), default=None):
            tab.save(tab.text.replace(f"{word}\n", ""))
            # Only a word's own author can type it away for good.
            if self.typed.get(word) is self.authors[number]:
                del self.typed[word]

    @rule(number=tabs, action=st.sampled_from(["replies", "check"]), lose_reply=st.booleans())
    def press(self, number, action, lose_reply):
        self.tabs[number].press(action, lose_reply=lose_reply)

    @rule(number=tabs)
    def publish(self, number):
        known = self.shown[number] | words_in(self.tabs[number].text, *self.subject.read().published.values())
        self.tabs[number].press("publish")
        assert words_in(*self.subject.read().published.values()) <= known

    @rule(number=tabs, choice=st.sampled_from(["mine", "theirs", "both"]))
    def resolve(self, number, choice):
        if conflicts := conflicts_in(self.subject.read()):
            self.post(number, "changes/resolve", key=conflicts[-1].key, choice=choice)

    @rule(number=tabs, fresh=st.booleans(), path=st.sampled_from(["changes/discard", "files/remove", "files/add"]))
    def discard_remove_or_add(self, number, fresh, path):
        if fresh:
            self.reload(number, "en.md")
        self.post(number, path, name="es.md")

    @rule(number=tabs, back=st.integers(0, 3))
    def restore(self, number, back):
        if versions := self.subject.store.version_numbers():
            self.reload(number, "en.md")
            self.post(number, f"history/{versions[back % len(versions)]}")

    @rule(number=tabs, exercise=st.booleans())
    def add_an_exercise_or_an_image(self, number, exercise):
        if exercise:
            self.post(number, "exercise")
        else:
            self.authors[number].upload("owl", "egg.png", picture())

    @rule(number=tabs, position=st.integers(0, 2))
    def rename_or_reorder(self, number, position):
        if position:
            self.post(number, "position", position=position)
        elif self.subject.exists():
            self.authors[number].rename("owl", title_en=f"Owl {number}", slug=f"owl-{number}")

    @rule(number=tabs, other=tabs)
    def withdraw_and_put_back(self, number, other):
        self.reload(number, "en.md")
        self.post(number, "withdraw")
        self.type(other, "## One\n", lose_reply=False)
        self.post(number, "put-back")

    @rule(section=sections)
    def edit_with_git(self, section):
        page = self.subject.directory() / "en.md"
        page.write_text(page.read_text().replace(section, f"\nFrom git.\n\n{section}", 1))

    @rule()
    def restart_the_server(self):
        cache.clear()

    @invariant()
    def every_word_is_in_the_draft_a_conflict_or_the_history(self):
        workspace, store = self.subject.read(), self.subject.store
        history = [content for version in store.versions() for content in store.files_of(version).values()]
        rivals = [rival.content for rival in workspace.draft.rivals]
        assert self.typed.keys() <= words_in(*workspace.files.values(), *rivals, *history)


@pytest.mark.slow
def test_no_sequence_of_actions_loses_a_text(ana, bo, settings, tmp_path_factory, monkeypatch):
    monkeypatch.setattr("academy.studio.linting.update_replies", add_a_reply)

    def studio():
        folder = tmp_path_factory.mktemp("studio")
        settings.DATA_DIR, settings.LESSONS_DIR = folder / "data", folder / "lessons"
        write_lessons(settings.LESSONS_DIR)
        cache.clear()
        return Studio([ana, ana, bo])

    seeded = hypothesis.settings(
        max_examples=EXAMPLES,
        stateful_step_count=STEPS,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    run_state_machine_as_test(studio, settings=seeded)
