"""The real settings, with a temporary data directory for each test run.

With TEST_ON=services, the tests and the servers that they start use PostgreSQL, Redis and S3.
"""

# ruff: noqa: E402, F403, F405 - the environment must be ready before the settings are imported
import atexit
import os
import shutil
import tempfile
from pathlib import Path

from django.conf import global_settings

from bench.server import SITE_VARIABLE_PREFIXES
from tests.support.services import get_services

for name in [name for name in os.environ if name.startswith(SITE_VARIABLE_PREFIXES)]:
    del os.environ[name]
os.environ["NOJ_DATA_DIR"] = tempfile.mkdtemp(prefix="noj-tests-")
os.environ["NOJ_LOG_LEVEL"] = "WARNING"
atexit.register(shutil.rmtree, os.environ["NOJ_DATA_DIR"], ignore_errors=True)

ON_SERVICES = os.environ.get("TEST_ON") == "services"
_service_variables = get_services().create_site() if ON_SERVICES else {}
os.environ |= _service_variables

from common.environment import DATA_DIR
from neuro_oj.settings import *

for name in _service_variables:  # a command that a test runs must not use the test database
    del os.environ[name]
if not ON_SERVICES:
    # A file, because an in-memory database has no real locking.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
FILE_UPLOAD_HANDLERS = [
    "tests.support.upload_handlers.DeclaredRouteCheck",
    *global_settings.FILE_UPLOAD_HANDLERS,
]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Headers and checkers are slow to compile, and are keyed by content, so all test runs share them.
SHARED_CACHE_DIR = Path(__file__).parents[1] / ".warm_up_cache"
for name in ("bubblewrap", "docker", "programs"):
    (SHARED_CACHE_DIR / name).mkdir(parents=True, exist_ok=True)
    (CACHE_DIR / name).symlink_to(SHARED_CACHE_DIR / name)
