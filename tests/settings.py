"""The real settings, with throwaway data, the fixture courses and quick passwords."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

_scratch = Path(tempfile.mkdtemp(prefix="academy-tests-"))
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

# Whatever the developer has exported, tests reach no real model, mail server or database. The cache folder is kept,
# because the runtime in it is slow to build.
for _name in [name for name in os.environ if name.startswith("ACADEMY_") and name != "ACADEMY_CACHE_DIR"]:
    del os.environ[_name]
os.environ["ACADEMY_DATA_DIR"] = str(_scratch / "data")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""
# Playwright keeps an event loop running in the thread that tests query from.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from academy.site.settings import *  # noqa: E402

SECRET_KEY = "only-for-tests"
LESSONS_DIR = Path(__file__).parent / "fixtures" / "lessons"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SANDBOX_POOL_SIZE = 2

DATA_DIR.mkdir()
DATABASES["default"]["CONN_MAX_AGE"] = 0
DATABASES["default"]["OPTIONS"].pop("pool", None)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # In memory, every thread would share one connection, and locking would go untested.
    DATABASES["default"]["TEST"] = {"NAME": str(_scratch / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
