import pytest
from django.urls import reverse

from academy.accounts.grants import roles_of
from academy.accounts.models import Membership, User
from academy.classroom.people.urls import urlpatterns
from tests.accounts.support import NEW_PASSWORD, browser_of, form_on, instructor_with_cohort, signed_in_as


def test_every_route_is_for_admins_alone(client, guest, learner, author):
    instructor, _ = instructor_with_cohort("mine")
    outsiders = [
        (client, 302),
        (browser_of(guest), 302),
        *((browser_of(u), 403) for u in (learner, author, instructor)),
    ]
    for route in urlpatterns:
        url = reverse(route.name, kwargs=dict.fromkeys(route.pattern.converters, learner.pk))
        for visitor, status in outsiders:
            assert visitor.get(url).status_code == visitor.post(url).status_code == status, url


def test_a_signed_out_htmx_request_gets_no_page_to_swap_in(client, db):
    response = client.get("/en/reports/people/", headers={"HX-Request": "true", "HX-Current-URL": "/en/reports/"})
    assert (response.status_code, response.text) == (401, "")
    assert response["HX-Redirect"] == "/en/accounts/login/?next=/en/reports/"


def test_an_admin_grants_a_role_and_gets_its_link(client, admin):
    page = browser_of(admin).post(reverse("people_grant"), {"email": "eva@example.com", "role": "author"}, follow=True)
    client.post(page.context["link_url"], {"password": NEW_PASSWORD})
    assert roles_of(signed_in_as(client)) == ["author"]


@pytest.mark.parametrize("form", [{"email": "eva", "role": "author"}, {"email": "eva@example.com", "role": "root"}])
def test_a_bad_grant_creates_nobody(admin, form):
    assert browser_of(admin).post(reverse("people_grant"), form).context["form"].errors
    assert User.objects.count() == 1


def test_roles_can_be_removed_except_ones_own_admin_role(admin):
    instructor, cohort = instructor_with_cohort("mine")
    client = browser_of(admin)
    client.post(reverse("person_revoke", args=[instructor.pk]), {"role": "instructor"})
    client.post(reverse("person_revoke", args=[admin.pk]), {"role": "admin"})
    assert [roles_of(user) for user in User.objects.order_by("pk")] == [["admin"], []]
    assert browser_of(instructor).get(reverse("cohort", args=[cohort.pk])).status_code == 403


def test_membership_is_granted_found_and_ended(admin, learner, guest):
    client, url = browser_of(admin), reverse("person_membership", args=[learner.pk])

    def found(**query):
        return list(client.get(reverse("people"), query).context["page"])

    client.post(url, {"member": "yes"})
    assert "A member since" in client.post(url, {"member": "yes"}, follow=True).text
    assert found() == [admin, learner]
    assert found(show="members") == found(q="LEARN") == [learner]
    assert found(show="staff") == [admin]
    client.post(url, {"member": "no"})
    assert not Membership.objects.exists()


@pytest.mark.parametrize("search", ["álvaro", "ÑANDÚ", "ñandú álvaro"])
def test_a_name_is_found_in_any_case_and_order(as_admin, search):
    User.objects.create_user("found@example.com", display_name="Álvaro Ñandú")
    assert "found@example.com" in as_admin.get(reverse("people"), {"q": search}).text


def test_an_instructors_cohorts_come_back_with_the_role(admin):
    instructor, cohort = instructor_with_cohort("mine")
    client, settings_page = browser_of(admin), reverse("cohort_settings", args=[cohort.pk])
    page = client.post(reverse("person_revoke", args=[instructor.pk]), {"role": "instructor"}, follow=True)
    assert "Class of mine has no instructor" in page.text
    assert "has no instructor" in client.post(settings_page, form_on(client, settings_page), follow=True).text
    client.post(reverse("people_grant"), {"email": instructor.email, "role": "instructor", "keep_password": "on"})
    assert "has no instructor" not in browser_of(instructor).get(reverse("cohort", args=[cohort.pk])).text
    assert cohort.instructors.get() == instructor


def test_a_second_press_of_grant_keeps_the_link_and_the_warning(admin, learner):
    client = browser_of(admin)
    fields = form_on(client, reverse("people"), reverse("people_grant")) | {"email": learner.email, "role": "author"}
    first, second = (client.post(reverse("people_grant"), fields, follow=True) for _press in range(2))
    assert first.context["link_url"] == second.context["link_url"]
    assert "the old password has ended" in second.text


def test_an_old_page_replaces_no_link_that_it_did_not_show(admin, learner):
    client, page, action = browser_of(admin), *(reverse(name, args=[learner.pk]) for name in ("person", "person_link"))
    tabs = [form_on(client, page, action) for _tab in range(2)]
    addresses = [client.post(action, fields, follow=True).context["link_url"] for fields in tabs]
    assert addresses[0] == addresses[1]
    assert client.post(action, form_on(client, page, action), follow=True).context["link_url"] != addresses[0]


def test_an_account_that_is_switched_off_says_so_wherever_it_is_listed(admin, learner):
    _, cohort = instructor_with_cohort("mine")
    cohort.enrolments.create(user=learner, origin="joined")
    User.objects.filter(pk=learner.pk).update(is_active=False)
    client = browser_of(admin)
    for page in (reverse("people"), reverse("person", args=[learner.pk]), reverse("cohort", args=[cohort.pk])):
        text = client.get(page).text
        assert "switched off" in text.lower(), page
        assert "/link/" not in text
