"""Two real tabs on one draft do random things over a bad connection. No typed word may disappear."""

import itertools

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from academy.accounts.models import User
from academy.progress.drafts import current_draft, history_of
from tests.learn.workbench.support import Bench, sign_in

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
TABS = st.sampled_from([0, 1])
PAGE, DRAFT = "/en/playground/", "playground:own"
NOTHING_UNSENT = "!Object.keys(localStorage).some((key) => key.startsWith('draft:'))"


class Tab(Bench):
    def __init__(self, context):
        super().__init__(context.new_page())
        self.link = "up"
        self.page.route("**/drafts/**", self.carry)
        self.load()

    def load(self):
        self.page.goto(PAGE)
        self.editor.wait_for()

    def carry(self, route):
        if self.link == "up":
            return route.fallback()
        if self.link == "loses replies":
            route.fetch()
        return route.abort()

    def press_if_shown(self, selector):
        # In one step, since a reply may take the button away at any moment.
        self.page.evaluate(
            "(selector) => [...document.querySelectorAll(selector)].find((each) => each.offsetParent)?.click()",
            selector,
        )


def test_no_word_is_lost(bench, context, client):
    numbers = itertools.count()

    class TwoTabs(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.user, self.typed = User.objects.create_guest(), set()
            sign_in(context, client, self.user)
            self.tabs = [Tab(context), Tab(context)]

        @rule(number=TABS, link=st.sampled_from(["up", "down", "loses replies"]), leaves=st.booleans())
        def type_a_word(self, number, link, leaves):
            tab, word = self.tabs[number], f"word{next(numbers)}"
            tab.link = link
            tab.editor.focus()
            tab.page.keyboard.insert_text(f" {word} ")
            self.typed.add(word)
            if leaves:
                self.tabs[number].page.evaluate("dispatchEvent(new Event('pagehide'))")

        @rule(
            number=TABS,
            button=st.sampled_from(["[data-reset]", "[data-undo-notice] button", "[data-keep]", "[data-use-rival]"]),
        )
        def press(self, number, button):
            self.tabs[number].press_if_shown(button)

        @rule(number=TABS)
        def come_back_online(self, number):
            self.tabs[number].link = "up"
            self.tabs[number].page.evaluate("dispatchEvent(new Event('online'))")

        @rule(number=TABS)
        def reload(self, number):
            self.tabs[number].load()

        def teardown(self):
            for tab in self.tabs:
                tab.page.unroute_all(behavior="ignoreErrors")
                tab.page.close()
            bench.open(PAGE)
            bench.page.wait_for_function(f"() => {NOTHING_UNSENT}")
            texts = list(history_of(self.user, DRAFT).values_list("source", flat=True))
            if draft := current_draft(self.user, DRAFT):
                texts += [draft.source, *(rival.source for rival in draft.rivals)]
            bench.page.goto("about:blank")
            assert self.typed <= set(" ".join(texts).split())

    few = settings(
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        max_examples=3,
        stateful_step_count=25,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(TwoTabs, settings=few)
