import pytest
from django.apps import apps
from django.contrib import admin as django_admin
from django.urls import reverse

from academy.accounts.models import User
from academy.progress.hints import reveal_solution, take_hint
from academy.progress.problems import open_reports, report_problem
from tests.progress.support import EXERCISE, LAB, NOON, answer, fail, submit


@pytest.fixture
def history(client, admin, learner):
    client.force_login(admin)
    fail(learner, LAB, 3)
    reveal_solution(learner, LAB, now=NOON)
    submit(learner, LAB, "pass", base_version=0)
    answer(learner, EXERCISE, "q1", "right")
    take_hint(learner, EXERCISE, now=NOON)
    return report_problem(learner, LAB, "A typo", language="en", now=NOON)


def test_every_record_can_be_searched_and_read_but_not_changed(client, history):
    models = [model for model in apps.get_app_config("progress").get_models() if django_admin.site.is_registered(model)]
    assert len(models) == 11
    for model in models:
        name, pk = f"admin:progress_{model._meta.model_name}", model.objects.first().pk
        assert client.get(reverse(f"{name}_changelist"), {"q": "learner@"}).context["cl"].result_count > 0
        assert client.get(reverse(f"{name}_change", args=[pk])).status_code == 200
        for action in ("change", "delete"):
            assert client.post(reverse(f"{name}_{action}", args=[pk]), {"post": "yes"}).status_code == 403


def test_an_admin_can_resolve_reports(client, admin, history):
    client.post(
        reverse("admin:progress_problemreport_changelist"), {"action": "resolve", "_selected_action": history.pk}
    )
    history.refresh_from_db()
    assert (history.resolved_by, list(open_reports())) == (admin, [])


def test_read_only_records_do_not_stop_an_admin_deleting_their_owner(client, learner, history):
    client.post(reverse("admin:accounts_user_delete", args=[learner.pk]), {"post": "yes"})
    assert not User.objects.filter(pk=learner.pk).exists()
