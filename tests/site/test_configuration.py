"""What an operator meets at the command line."""

import re
import runpy
import stat
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import connection
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from academy.site import environment, secret
from scripts.lib.nodes import ROOT, academy, site_environment


def _settings(monkeypatch, module, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return runpy.run_path(ROOT / "academy" / "site" / "settings" / f"{module}.py")


@pytest.mark.slow
def test_a_public_address_is_all_that_the_deployment_check_needs(tmp_path):
    env = site_environment(tmp_path, ACADEMY_PUBLIC_URL="https://academy.example.org/")
    result = academy("check", "--deploy", "--fail-level", "WARNING", env=env)
    assert result.returncode == 0, result.stderr


def test_plain_http_keeps_cookies_working_and_trusts_no_proxy(monkeypatch):
    chosen = _settings(monkeypatch, "security", ACADEMY_PUBLIC_URL="http://aula.example:8000")
    assert "aula.example" in chosen["ALLOWED_HOSTS"]
    assert not chosen["SESSION_COOKIE_SECURE"]
    assert not chosen["TRUSTED_PROXIES"]
    assert "SECURE_PROXY_SSL_HEADER" not in chosen


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        ("security", "ACADEMY_PUBLIC_URL", "academy.example.org"),
        ("security", "ACADEMY_PUBLIC_URL", "https://example.org/academy"),
        ("storage", "DATABASE_URL", "mysql://ana:hunter2@db/academy"),
        ("storage", "DATABASE_URL", "postgres://ana:hunter2/@db:port/academy"),
        ("storage", "DATABASE_URL", "sqlite://academy.db"),
        ("storage", "DATABASE_URL", "sqlite://data/academy.db"),
        ("storage", "DATABASE_URL", "sqlite:///"),
        ("storage", "REDIS_URL", "hunter2@cache:6379"),
        ("capacity", "ACADEMY_SANDBOXES", "0"),
        ("core", "ACADEMY_LOG_LEVEL", "loud"),
        ("core", "ACADEMY_LOG_REQUESTS", "perhaps"),
    ],
)
def test_a_bad_variable_is_named_and_its_password_is_not(monkeypatch, module, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as raised:
        _settings(monkeypatch, module, **{name: value})
    assert "hunter2" not in str(raised.value)


def test_thirty_checks_fit_and_leave_half_the_threads_for_pages(monkeypatch):
    chosen = _settings(monkeypatch, "capacity")
    checks = chosen["SANDBOX_POOL_SIZE"] + chosen["SANDBOX_QUEUE_LENGTH"]
    assert chosen["SANDBOX_QUEUE_LENGTH"] >= 30
    assert checks + chosen["TUTOR_MAX_STREAMS"] <= chosen["SERVER_THREADS"] / 2


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 16),
        ({"cpu.max": "max 100000\n"}, 16),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "6400000 100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ],
)
def test_cores_are_counted_within_a_containers_limit(monkeypatch, tmp_path, files, cores):
    monkeypatch.setattr(environment.os, "sched_getaffinity", lambda pid: range(16), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert environment.cpu_count(tmp_path) == cores


def test_data_goes_in_the_users_standard_folder_by_default(monkeypatch, tmp_path):
    monkeypatch.delenv("ACADEMY_DATA_DIR")
    monkeypatch.setattr(environment.platformdirs, "user_data_path", lambda name, appauthor: tmp_path / name)
    assert environment.data_dir() == tmp_path.resolve() / "mcp-academy"


@pytest.mark.slow
def test_a_lesson_renders_with_no_usable_data_or_cache_folder(tmp_path):
    (tmp_path / "en.md").write_text("---\nid: hello\ntitle: Hello\n---\n\nWords.\n")
    blocked = tmp_path / "en.md" / "folder"
    env = site_environment(blocked, ACADEMY_CACHE_DIR=str(blocked))
    assert "Hello</h1>" in academy("render_lesson", tmp_path / "en.md", env=env).stdout

    refused = academy("clearsessions", env=env)
    assert refused.returncode == 2
    assert "Set ACADEMY_DATA_DIR" in refused.stderr
    assert "Traceback" not in refused.stderr


@pytest.mark.slow
def test_commands_that_need_the_database_make_it_once_between_them(tmp_path):
    env = site_environment(tmp_path / "new")
    with ThreadPoolExecutor() as threads:
        results = list(threads.map(lambda _: academy("clearsessions", env=env), range(2)))
    assert [result.returncode for result in results] == [0, 0]
    assert sum("Preparing the database" in result.stderr for result in results) == 1


@pytest.mark.django_db(transaction=True)
def test_the_secret_key_is_made_once_and_kept_private(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    with ThreadPoolExecutor(6) as threads:
        [key] = set(threads.map(lambda _: secret.stored_key(), range(6)))
    assert len(key) >= 50
    if connection.vendor == "sqlite":
        assert stat.S_IMODE((tmp_path / secret.KEY_FILE).stat().st_mode) == 0o600


@pytest.mark.django_db
def test_every_model_change_has_its_migration():
    call_command("makemigrations", check=True, dry_run=True)


def test_lessons_are_copied_only_to_an_empty_folder(tmp_path, settings):
    call_command("copy_lessons", tmp_path / "mine")
    assert len(list((tmp_path / "mine").rglob("*.md"))) == len(list(settings.LESSONS_DIR.rglob("*.md"))) > 0
    with pytest.raises(CommandError, match="not empty"):
        call_command("copy_lessons", tmp_path / "mine")


def test_every_dependency_is_pinned_and_no_pin_holds_an_address():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    base = project["dependencies"]
    for name, wanted in {"base": base, "dev": base + project["optional-dependencies"]["dev"]}.items():
        text = (ROOT / "requirements" / f"{name}.txt").read_text()
        pins = [line.split()[0].split("==") for line in text.splitlines() if line[0].isalpha()]
        assert "://" not in text
        for requirement in map(Requirement, wanted):
            versions = [version for pinned, version in pins if pinned == canonicalize_name(requirement.name)]
            assert any(version in requirement.specifier for version in versions), f"Run scripts/pin for {requirement}"


def test_compose_passes_on_every_variable_and_lets_the_studio_write():
    sources = "".join(path.read_text() for path in (ROOT / "academy" / "site").rglob("*.py"))
    passed = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["academy"]["environment"]
    fixed = re.findall(r"ACADEMY_\w+(?==)", (ROOT / "Dockerfile").read_text())
    assert set(re.findall(r'"(ACADEMY_\w+)"', sources)) - {*passed, *fixed} == set(), "Add these to compose.yaml"
    assert passed["ACADEMY_SHARED_FILES"] == "1"
