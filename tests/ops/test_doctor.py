from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.tutor.model_server import KEY, breaks_off, only_thinks, responds, says

pytestmark = pytest.mark.django_db


@pytest.fixture
def no_runtime(settings, tmp_path):
    settings.CACHE_DIR = tmp_path / "empty"


def doctor(*, fails=False):
    """Each part's line of the report."""
    out = StringIO()
    if fails:
        with pytest.raises(CommandError, match="Not working"):
            call_command("doctor", stdout=out)
    else:
        call_command("doctor", stdout=out)
    return {line.split()[1]: line for line in out.getvalue().splitlines()}


def states(report):
    return {part: line.split()[0] for part, line in report.items()}


def test_a_healthy_site_with_a_model(pool, model):
    assert states(doctor()) == dict.fromkeys(["database", "sandbox", "lessons", "endpoint", "model", "streaming"], "ok")


def test_no_model_is_fine_and_a_missing_runtime_is_a_warning(no_runtime):
    assert states(doctor()) == {"database": "ok", "sandbox": "warning", "lessons": "ok", "model": "ok"}


@pytest.mark.parametrize(
    ("behaviour", "part", "remedy"),
    [
        (responds(401, f"Bad key {KEY}"), "endpoint", "ACADEMY_LLM_API_KEY"),
        (responds(404, "model 'test-model' not found"), "model", "model 'test-model' not found"),
        (responds(400, "API key not valid.", in_array=True), "endpoint", "ACADEMY_LLM_API_KEY"),
        (responds(402, "Insufficient credits"), "endpoint", "Add credit"),
        (responds(400, "The request exceeds the available context size"), "model", "ACADEMY_LLM_PROMPT_CHARS"),
        (responds(400, "Unsupported parameter: 'reasoning_effort'"), "model", "ACADEMY_LLM_REASONING_EFFORT"),
        (only_thinks, "streaming", "ACADEMY_LLM_REPLY_TOKENS"),
        (breaks_off("One, two"), "streaming", "proxy"),
    ],
)
def test_a_fault_is_put_down_to_its_part(no_runtime, model, behaviour, part, remedy):
    model.will(behaviour)

    report = doctor(fails=True)

    assert [name for name, state in states(report).items() if state == "failed"] == [part]
    assert remedy in report[part]
    assert KEY not in str(report)


def test_the_model_is_sent_a_real_prompt(no_runtime, model):
    doctor()

    assert all(part in model.requests[0].prompt for part in ("You are the tutor", "# The lesson:", "learner's code"))


def test_a_reply_in_one_piece_is_a_warning(no_runtime, model):
    model.will(says("Twelve"))

    assert states(doctor())["streaming"] == "warning"


def test_half_of_the_settings_and_no_lessons(no_runtime, settings, tmp_path):
    settings.LLM_MODEL, settings.LESSONS_DIR = "test-model", tmp_path

    report = doctor(fails=True)

    assert "ACADEMY_LLM_BASE_URL is not set" in report["endpoint"]
    assert "ACADEMY_LESSONS_DIR" in report["lessons"]


def test_a_redis_that_cannot_be_reached_is_named(no_runtime, settings, tmp_path):
    redis = {"BACKEND": "academy.site.cache.RedisOrLocalCache", "LOCATION": f"unix://{tmp_path}/absent.sock"}
    settings.CACHES = settings.CACHES | {"default": redis}
    assert "REDIS_URL" in doctor(fails=True)["cache"]
