import gzip

import pytest
from django.contrib.staticfiles.finders import get_finder

from academy.ops.preparation import ensure_assets

MODULE = b"export const answer = 42;\n" * 50


@pytest.fixture
def source(settings, tmp_path):
    folder = tmp_path / "source"
    (folder / "js").mkdir(parents=True)
    (folder / "js" / "main.js").write_text('import "./answer.js";')
    (folder / "js" / "answer.js").write_bytes(MODULE)
    settings.STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
    settings.STATICFILES_DIRS = [folder]
    get_finder.cache_clear()
    return folder


def test_files_keep_their_names_and_gain_compressed_twins(source, tmp_path):
    built = ensure_assets(tmp_path, print)
    assert gzip.decompress((built / "js" / "answer.js.gz").read_bytes()) == MODULE
    assert (built / "js" / "answer.js.br").is_file()


def test_changing_an_imported_module_moves_its_importer_too(source, tmp_path):
    before = ensure_assets(tmp_path, print)
    (source / "js" / "answer.js").write_bytes(MODULE.replace(b"42", b"43"))
    after = ensure_assets(tmp_path, print)
    assert after != before
    assert (after / "js" / "main.js").is_file()


def test_a_build_is_repeated_only_when_it_is_damaged(source, tmp_path):
    steps = []
    built = ensure_assets(tmp_path, steps.append)
    ensure_assets(tmp_path, steps.append)
    assert len(steps) == 1

    (built / "js" / "answer.js").write_bytes(MODULE[:9])
    assert (ensure_assets(tmp_path, steps.append) / "js" / "answer.js").read_bytes() == MODULE
