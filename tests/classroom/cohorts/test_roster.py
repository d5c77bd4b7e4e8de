from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from academy.accounts.models import Cohort, SignInLink, User
from tests.accounts.support import NEW_PASSWORD, browser_of, form_on, instructor_with_cohort, signed_in_as

ROSTER = "Grupo B\nNombre;Correo\nAna Núñez;ANA@example.com\n\nJosé Peña;jose@example.com\n"


@pytest.fixture
def cohort(db):
    return instructor_with_cohort("mine")[1]


@pytest.fixture
def teacher(cohort):
    return browser_of(cohort.instructors.get())


def url(name, *arguments):
    return reverse(f"cohort_{name}", args=[Cohort.objects.get().pk, *arguments])


def confirm(teacher, text=ROSTER):
    return teacher.post(url("import_confirm"), {"text": text}, follow=True)


def printed(teacher):
    return {link.user.email: address for link, address in teacher.get(url("links")).context["links"]}


def test_a_roster_is_previewed_imported_and_its_links_sign_learners_in(client, cohort, teacher):
    preview = teacher.post(url("import"), {"file": SimpleUploadedFile("b.csv", ROSTER.encode("utf-16"))})
    assert "Ana Núñez" in preview.text
    assert User.objects.count() == 1
    sheet = confirm(teacher, preview.context["form"]["text"].value())
    assert "2 learners were added" in sheet.text
    assert "no-store" in sheet["Cache-Control"]
    client.post(printed(teacher)["ana@example.com"], {"password": NEW_PASSWORD})
    assert signed_in_as(client).name == "Ana Núñez"
    assert list(printed(teacher)) == ["jose@example.com"]


def test_the_preview_can_be_exported_and_imports_nobody(teacher, admin):
    file = teacher.post(url("import") + "?export=import", {"text": f"{ROSTER}=1+1;{admin.email}"})
    assert file.getvalue().decode("utf-8-sig").splitlines() == [
        "Name,Email,What happens,Line",
        "Ana Núñez,ana@example.com,New account and link,3",
        "José Peña,jose@example.com,New account and link,5",
        f"'=1+1,{admin.email},Staff: left out,6",
    ]
    assert User.objects.count() == 2


def test_importing_again_keeps_the_printed_links(cohort, teacher):
    confirm(teacher)
    before = printed(teacher)
    confirm(teacher, ROSTER + "Eva;eva@example.com")
    teacher.post(url("links"))
    assert cohort.enrolments.count() == 3
    assert before.items() < printed(teacher).items()


def test_expired_links_can_be_replaced(cohort, teacher):
    confirm(teacher)
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(days=1))
    assert not printed(teacher)
    teacher.post(url("links"))
    assert len(printed(teacher)) == 2


def test_one_bad_row_stops_the_whole_import(teacher):
    page = confirm(teacher, ROSTER + "Eva;eva@\n").text
    assert "Line 6:" in page
    assert User.objects.count() == 1


def test_a_fault_half_way_imports_nobody(teacher):
    with patch("academy.accounts.links.issue_link", side_effect=[None, KeyError]), pytest.raises(KeyError):
        confirm(teacher)
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"PK\x03\x04", "Save it as CSV"), (b"", "No email addresses"), (b"x" * 500_001, "over 500 KB")],
    ids=["workbook", "empty", "large"],
)
def test_a_file_that_cannot_be_read_is_explained(teacher, data, cause):
    assert cause in teacher.post(url("import"), {"file": SimpleUploadedFile("b.csv", data)}).text


def test_importing_an_address_does_not_open_its_account(cohort, teacher, learner, admin):
    confirm(teacher, f"name,email\nMine,{learner.email}\nMine,{admin.email}")
    teacher.post(url("links"))
    assert cohort.invitations.get().user.name == "Learner"
    assert teacher.post(url("reset_password", learner.pk)).status_code == 404
    assert teacher.post(url("reset_password", admin.pk)).status_code == 404
    assert not SignInLink.objects.exists()


def test_a_learner_who_joins_can_have_their_password_reset_but_staff_cannot(client, cohort, teacher, learner, admin):
    confirm(teacher, learner.email)
    for user in (learner, admin):
        browser_of(user).post(f"/en/join/{cohort.join_code}/")
    assert teacher.post(url("reset_password", admin.pk)).status_code == 403
    [(_, address)] = teacher.post(url("reset_password", learner.pk), follow=True).context["links"]
    client.post(address, {"password": NEW_PASSWORD})
    assert signed_in_as(client) == learner


def test_an_instructors_link_ends_when_the_learner_becomes_staff_or_is_removed(client, teacher):
    confirm(teacher)
    sheet = printed(teacher)
    User.objects.filter(email="ana@example.com").update(is_author=True)
    teacher.post(url("remove_learner", User.objects.get(email="jose@example.com").pk))
    assert [client.get(address).status_code for address in sheet.values()] == [410, 410]
    assert not printed(teacher)


def test_an_instructor_never_sees_a_link_that_an_admin_made(cohort, teacher, learner, admin):
    confirm(teacher, learner.email)
    browser_of(admin).post(reverse("person_link", args=[learner.pk]))
    assert SignInLink.objects.exists()
    assert not printed(teacher)


@pytest.mark.parametrize("undo", ["delete the cohort", "remove the learner"])
def test_importing_again_gives_a_link_to_whoever_never_signed_in(client, cohort, teacher, undo):
    confirm(teacher)
    client.post(printed(teacher)["ana@example.com"], {"password": NEW_PASSWORD})
    if undo == "delete the cohort":
        teacher.post(url("delete"))
        teacher.post(reverse("cohorts"), {"name": "Again"})
    for user_id in cohort.enrolments.values_list("user_id", flat=True):
        teacher.post(url("remove_learner", user_id))
    assert "1 learner was added" in confirm(teacher, ROSTER.replace("José", "Pepe")).text
    [(email, address)] = printed(teacher).items()
    client.post(address, {"password": NEW_PASSWORD})
    assert (email, signed_in_as(client).name) == ("jose@example.com", "Pepe Peña")


def test_an_account_that_another_cohort_made_is_claimed_only_once_that_cohort_lets_go(cohort, teacher):
    confirm(teacher)
    instructor, other = instructor_with_cohort("other")
    second, links_page = browser_of(instructor), reverse("cohort_links", args=[other.pk])
    SignInLink.objects.update(expires_at=timezone.now())
    second.post(reverse("cohort_import_confirm", args=[other.pk]), {"text": ROSTER})
    assert not second.post(links_page, follow=True).context["links"]
    cohort.delete()
    assert len(second.post(links_page, follow=True).context["links"]) == 2
    assert not other.invitations.exists()


def test_a_listed_learner_whom_nobody_could_let_in_gets_a_link(cohort, teacher, learner):
    for user in (User.objects.create_user("ana@example.com"), learner):
        cohort.enrolments.create(user=user, origin="listed")
    teacher.post(url("links"))
    assert list(printed(teacher)) == ["ana@example.com"]


def test_replacing_expired_links_leaves_an_admins_valid_link(client, teacher, admin):
    confirm(teacher)
    ana = User.objects.get(email="ana@example.com")
    address = browser_of(admin).post(reverse("person_link", args=[ana.pk]), follow=True).context["link_url"]
    SignInLink.objects.exclude(user=ana).update(expires_at=timezone.now())
    assert "1 new link was made" in teacher.post(url("links"), follow=True).text
    assert "No link needed replacing" in teacher.post(url("links"), follow=True).text
    assert client.get(address).status_code == 200


@pytest.mark.parametrize(("guard", "said"), [({"submission": "1"}, "2 learners were added"), ({}, "already in the")])
def test_importing_twice_ends_on_the_links_and_says_what_is_true(teacher, guard, said):
    for _press in range(2):
        page = teacher.post(url("import_confirm"), {"text": ROSTER} | guard, follow=True)
    assert said in page.text
    assert len(page.context["links"]) == 2


def test_a_second_press_of_reset_password_keeps_the_first_link(cohort, teacher, learner):
    cohort.enrolments.create(user=learner, origin="joined")
    action = url("reset_password", learner.pk)
    fields = form_on(teacher, reverse("cohort", args=[cohort.pk]), action)
    first, second = (teacher.post(action, fields, follow=True).context["links"][0][1] for _press in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("limit", "said"),
    [
        ("academy.accounts.cohorts.MAX_LEARNERS_PER_COHORT", "holds at most 1 learners"),
        ("academy.classroom.rosters.views._ROWS_PER_HOUR", "1 rows an hour"),
    ],
)
def test_a_roster_past_a_limit_imports_nobody_and_stays_on_the_page(teacher, monkeypatch, limit, said):
    monkeypatch.setattr(limit, 1)
    page = confirm(teacher).text
    assert said in page
    assert "Ana Núñez" in page
    assert User.objects.count() == 1
