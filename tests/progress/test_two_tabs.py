"""Two tabs on one draft do random things, with replies lost and requests repeated. No typed line may disappear."""

import itertools

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from academy.accounts.models import User
from academy.grading.verdict import Verdict
from academy.progress.drafts import current_draft, history_of, keep_beside_draft, resolve_conflict, save_draft
from tests.progress.support import LAB, NOON, submit

TABS = st.sampled_from([0, 1])


class Tab:
    def __init__(self):
        self.text, self.version, self.rivals, self.replaced, self.unsent = "", 0, (), [], False

    def replace(self, text):
        self.replaced.append(self.text)
        self.text, self.unsent = text, True


class TwoTabs(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.user, self.tabs = User.objects.create_guest(), [Tab(), Tab()]
        self.typed, self.numbers, self.requests = set(), itertools.count(), []

    def send(self, tab, reply_lost, write):
        replaced = list(tab.replaced)

        def request():
            write()
            for text in replaced:
                keep_beside_draft(self.user, LAB.id, replaced=text, rival="", now=NOON)

        request()
        self.requests.append(request)
        if not reply_lost:
            draft = current_draft(self.user, LAB.id)
            tab.rivals, tab.replaced = draft.rivals, []
            if draft.source == tab.text:
                tab.version, tab.unsent = draft.version, False

    @rule(number=TABS)
    def type_a_line(self, number):
        tab, line = self.tabs[number], f"line-{next(self.numbers)}"
        self.typed.add(line)
        tab.text, tab.unsent = f"{tab.text}{line}\n", True

    @rule(number=TABS)
    def reset(self, number):
        self.tabs[number].replace("")

    @rule(number=TABS, reply_lost=st.booleans())
    def save(self, number, reply_lost):
        tab = self.tabs[number]
        text, version = tab.text, tab.version
        self.send(tab, reply_lost, lambda: save_draft(self.user, LAB.id, text, base_version=version, now=NOON))

    @rule(number=TABS, reply_lost=st.booleans(), autosaves=st.booleans())
    def check(self, number, reply_lost, autosaves):
        tab = self.tabs[number]
        text, options = tab.text, {"base_version": tab.version, "only_if_current": autosaves}
        self.send(tab, reply_lost, lambda: submit(self.user, LAB, text, judge=lambda _: Verdict("passed"), **options))

    @rule(number=TABS, theirs=st.booleans(), reply_lost=st.booleans())
    def pick(self, number, theirs, reply_lost):
        tab = self.tabs[number]
        if theirs and tab.rivals:
            tab.replace(tab.rivals[0].source)
        text, options = tab.text, {"base_version": tab.version, "seen": [rival.id for rival in tab.rivals]}
        self.send(tab, reply_lost, lambda: resolve_conflict(self.user, LAB.id, text, now=NOON, **options))

    @rule(number=TABS)
    def look(self, number):
        tab = self.tabs[number]
        if draft := current_draft(self.user, LAB.id):
            tab.rivals = draft.rivals
            if not tab.unsent:
                tab.text, tab.version = draft.source, draft.version

    @precondition(lambda self: self.requests)
    @rule(which=st.integers(min_value=0))
    def an_old_request_arrives_again(self, which):
        self.requests[which % len(self.requests)]()

    @invariant()
    def every_line_is_on_the_server_or_still_to_be_sent(self):
        texts = [tab.text for tab in self.tabs if tab.unsent]
        texts += [text for tab in self.tabs for text in tab.replaced]
        texts += history_of(self.user, LAB.id).values_list("source", flat=True)
        if draft := current_draft(self.user, LAB.id):
            texts += [draft.source, *(rival.source for rival in draft.rivals)]
        assert self.typed <= set("\n".join(texts).split())


@pytest.mark.django_db
def test_no_line_is_lost():
    quick = settings(derandomize=True, database=None, deadline=None, max_examples=15, stateful_step_count=30)
    run_state_machine_as_test(TwoTabs, settings=quick)
