from dataclasses import replace

import pytest
from django.contrib.auth.models import AnonymousUser

from academy.accounts.access import Access, access_to, lives_enabled_for
from academy.accounts.models import Cohort, Membership, User
from academy.accounts.roles import learners, learners_visible_to
from academy.content.library import current_library
from tests.accounts.support import instructor_with_cohort

OPEN = Access(read=True, practise=True)


def course(audience, *, public_text=False):
    return replace(current_library().course("basics"), audience=audience, public_text=public_text)


def test_an_open_course_costs_no_query(guest, learner, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert {access_to(user, course("open")) for user in (AnonymousUser(), guest, learner)} == {OPEN}


def test_a_guest_does_not_count_as_signed_in(guest, learner):
    assert access_to(guest, course("signed-in")) == Access(read=False, practise=False, needs="sign-in")
    assert access_to(learner, course("signed-in")) == OPEN


def test_public_text_opens_reading_alone(learner):
    locked = Access(read=True, practise=False, needs="membership")
    assert access_to(learner, course("members", public_text=True)) == locked


def test_membership_is_personal_or_lasts_as_long_as_an_enrolment(learner, author):
    def is_let_in():
        return access_to(User.objects.get(pk=learner.pk), course("members")) == OPEN

    assert access_to(author, course("members")) == OPEN
    cohort = Cohort.objects.create(name="A")
    Membership.objects.create(cohort=cohort)
    assert not is_let_in()
    enrolment = cohort.enrolments.create(user=learner)
    assert is_let_in()
    enrolment.delete()
    assert not is_let_in()
    Membership.objects.create(user=learner)
    assert is_let_in()


@pytest.mark.parametrize(("switches", "enabled"), [([], True), ([True], True), ([True, False], False)])
def test_one_cohort_is_enough_to_turn_lives_off(learner, switches, enabled):
    for switch in switches:
        Cohort.objects.create(name="A", lives_enabled=switch).enrolments.create(user=learner)
    assert lives_enabled_for(learner) is enabled


def test_instructors_see_only_their_own_learners(guest, learner, author, admin):
    mine, cohort = instructor_with_cohort("mine")
    other, _ = instructor_with_cohort("other")
    cohort.enrolments.create(user=learner)
    cohort.enrolments.create(user=author)
    assert set(learners()) == set(learners_visible_to(admin)) == {guest, learner}
    assert list(learners_visible_to(mine)) == [learner]
    assert not learners_visible_to(other)
    assert not learners_visible_to(author)
