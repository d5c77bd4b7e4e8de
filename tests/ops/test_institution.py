"""The site's own name and notice, how long it keeps idle accounts, and its metrics."""

import runpy
from datetime import timedelta
from io import StringIO

import pytest
from django.core.cache import caches
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from academy.accounts import cohorts
from academy.accounts.models import Cohort, User
from academy.accounts.tasks import delete_idle_people
from academy.content.library import current_library
from academy.site.metrics import instruments
from academy.site.settings import institution
from tests.accounts.support import browser_of

pytestmark = pytest.mark.django_db
TOKEN = {"Authorization": "Bearer scrape"}


@pytest.fixture
def branded(settings, tmp_path):
    settings.SITE_NAME, settings.SITE_CONTACT = "R&D <School>", "help@example.edu"
    settings.SITE_LOGO, settings.PRIVACY_URL = tmp_path / "crest.svg", "https://example.edu/privacy"
    settings.SITE_LOGO.write_text("<svg/>")
    caches["template_fragments"].clear()
    yield
    caches["template_fragments"].clear()


@pytest.mark.parametrize("path", ["/en/", "/es/courses/basics/divide/", "/en/accounts/signup/", "/en/privacy/"])
def test_every_page_carries_the_institutions_name_logo_and_contact(path, branded, client):
    page = client.get(path).text

    assert "MCP Academy" not in page
    assert "<School>" not in page
    assert page.partition("</title>")[0].count("R&amp;D &lt;School&gt;") == 1
    assert all(part in page for part in ('src="/logo"', 'href="mailto:help@example.edu"', '/privacy/"'))


def test_the_logo_can_run_no_script(branded, client):
    reply = client.get("/logo")

    assert (reply.getvalue(), reply["Content-Type"]) == (b"<svg/>", "image/svg+xml")
    assert "sandbox" in reply["Content-Security-Policy"]


def test_the_notice_follows_the_settings(branded, client, settings):
    plain = client.get("/en/privacy/").text
    settings.ACCOUNT_IDLE_DAYS, settings.LLM_BASE_URL = 400, "http://127.0.0.1/v1"
    configured = client.get("/en/privacy/").text

    assert 'href="https://example.edu/privacy"' in plain
    assert [("400 days" in page, "language model" in page) for page in (plain, configured)] == [(0, 0), (1, 1)]
    assert "privacy notice</a>" in client.get("/en/accounts/signup/").text


@pytest.mark.parametrize(
    ("name", "value"),
    [("LOGO", "missing.png"), ("CONTACT", "javascript:alert(1)"), ("PRIVACY_URL", "x"), ("ACCOUNT_IDLE_DAYS", "12")],
)
def test_a_wrong_value_names_its_variable(name, value, monkeypatch):
    monkeypatch.setenv(f"ACADEMY_{name}", value)

    with pytest.raises(ImproperlyConfigured, match=f"ACADEMY_{name}"):
        runpy.run_path(institution.__file__)


def test_idle_accounts_go_unless_others_rely_on_them(settings, author):
    now = timezone.now()
    people = {name: User.objects.create_user(f"{name}@example.com") for name in ("idle", "marked", "left", "certified")}
    cohort = Cohort.objects.create(name="Autumn")
    cohort.assignments.create(course_id="basics")
    for name in ("marked", "left"):
        cohorts.join(cohort, people[name])
    cohorts.leave(cohort, people["left"].pk, now=now)
    people["certified"].certificates.create(course_id="basics", parts=[], earned_at=now, published_at=now, code="a")
    User.objects.update(last_seen=now - timedelta(days=366))
    User.objects.create_user("recent@example.com", last_seen=now - timedelta(days=364))

    delete_idle_people(now=now)
    call_command("prune_accounts", "--days=365", "--dry-run", stdout=(said := StringIO()))
    assert (User.objects.count(), said.getvalue()) == (6, "Would delete 1 account idle for more than 365 days.\n")

    settings.ACCOUNT_IDLE_DAYS = 365
    delete_idle_people(now=now)
    assert {user.email.split("@")[0] for user in User.objects.all()} == {
        "author",
        "marked",
        "left",
        "certified",
        "recent",
    }


def test_no_period_deletes_nobody():
    with pytest.raises(CommandError, match="ACADEMY_ACCOUNT_IDLE_DAYS"):
        call_command("prune_accounts")


def test_metrics_are_closed_unless_configured(client):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}, follow=True).status_code == 404


def test_metrics_show_the_queue_checks_refusals_and_the_tutor(settings, pool, learner):
    settings.METRICS_TOKEN = "scrape"
    instruments.cache_clear()
    client = browser_of(learner)
    solution = current_library().lesson("divide").exercise.solution
    client.post(reverse("workbench_check", args=["divide"]), {"source": solution})
    client.post(reverse("tutor_ask", args=["divide"]), {"question": "What is a tool?"}).getvalue()
    client.post("/en/join/", "x" * 3_000_000, content_type="text/plain")

    assert client.get("/metrics").status_code == 401
    assert client.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401
    text = client.get("/metrics", headers=TOKEN | {"Host": "10.0.0.7:8000"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}

    assert values["academy_check_seconds_count", "passed"] == 1
    assert values["academy_refusals_total", "", "413"] == 1
    assert values["academy_tutor_questions_total", "question"] == 1
    assert (values["academy_sandbox_jobs", "waiting"], values["academy_sandbox_places", "running"]) == (0, 2)
