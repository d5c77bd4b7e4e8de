import pytest

from tests.studio.support import Author


@pytest.fixture(autouse=True)
def _own_folders(lessons_dir, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "data"


@pytest.fixture(autouse=True)
def _static_checks_unless_the_pool_is_asked_for(request, monkeypatch):
    if "pool" not in request.fixturenames:
        monkeypatch.setattr("academy.studio.views.editor.runner", lambda: None)


@pytest.fixture
def ana(author):
    return Author(author)


@pytest.fixture
def bo(admin):
    return Author(admin)
