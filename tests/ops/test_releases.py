"""The database of every release, made by scripts/release-database, must migrate and open whole."""

import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import global_settings
from django.urls import reverse

from academy.accounts.models import User
from academy.ops.backups import rows
from academy.progress.models import Attempt
from scripts.lib.visitors import PASSWORD

RELEASES = sorted((Path(__file__).parents[1] / "fixtures" / "releases").glob("*.sqlite3"))


def test_this_release_has_its_database():
    assert version("mcp-academy") in [release.stem for release in RELEASES], "Run scripts/release-database"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.stem)
def test_an_old_database_migrates_and_opens_whole(release, tmp_path, client, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    copy = Path(shutil.copy(release, tmp_path))
    with closing(sqlite3.connect(copy)) as file:
        tables = [name for (name,) in file.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        counts = {table: file.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}
        [(xp,)] = file.execute("SELECT sum(amount) FROM progress_xpaward")

    rows.upgrade_file(copy)
    rows.import_database(copy)

    for model in apps.get_models():
        if model.__module__.startswith("academy.") and model._meta.db_table in counts:
            assert len(list(model._base_manager.all())) == counts[model._meta.db_table], model
    learner = User.objects.get(display_name="Ñandú")
    assert sum(award.amount for award in learner.xp_awards.all()) == xp > 0
    assert {(attempt.passed, attempt.verdict.passed) for attempt in Attempt.objects.all()} == {
        (True, True),
        (False, False),
    }

    assert client.login(email=learner.email, password=PASSWORD)
    pages = [reverse(name) for name in ("me", "review", "my_attempts")]
    pages += [reverse("my_attempt", args=[attempt.pk]) for attempt in learner.attempts.all()]
    pages += [reverse("lesson_link", args=[done.lesson_id]) for done in learner.completions.all()]
    assert {page: client.get(page, follow=True).status_code for page in pages} == dict.fromkeys(pages, 200)
