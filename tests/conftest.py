import io
import math
from contextlib import ExitStack

import hypothesis
import pytest
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.db import connection
from django.test import Client
from pytest_django.plugin import blocking_manager_key

from accounts.models import User
from accounts.services.roles import SETTERS_GROUP, create_role_groups
from common.db import batching
from judging.engine.judge import judge_task
from judging.engine.task import JudgeTask, TestCaseData
from judging.sandbox import LAUNCHERS, open_sandbox
from judging.services.hosts import register_worker
from judging.worker import heartbeat
from judging.worker.runner import JudgementRunner
from problems.judging_options import JudgingOptions
from problems.models import Problem
from problems.packages.bundles.image_names import STOCK_EVALUATOR_IMAGE, STOCK_SOLUTION_IMAGE
from problems.services.imports import import_bundle, import_problem
from tests.factories.bundles import build_bundle_zip
from tests.factories.sum_problem import SUM_TESTS, build_tests_zip
from tests.factories.users import PASSWORD
from tests.support.llm_server import LlmServer
from tests.support.sandboxes import prepare_language
from tests.support.servers import create_server

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=200,
    deadline=None,  # no test is timed
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "db" in item.fixturenames or item.get_closest_marker("django_db"):
            item.add_marker("services")
    yield
    # Slow files start first, so that no xdist worker runs one alone at the end.
    items.sort(key=lambda item: not item.get_closest_marker("long"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """Restore the rows of data migrations, which a transactional test deletes when it ends."""
    yield
    marker = item.get_closest_marker("django_db")
    if nextitem and marker and marker.kwargs.get("transaction"):
        assert marker.kwargs.get("serialized_rollback")
        with item.config.stash[blocking_manager_key].unblock():
            connection.creation.deserialize_db_from_string(connection._test_serialized_contents)


@pytest.fixture(autouse=True)
def _run_small_jobs_inline(monkeypatch):
    """No job runs on commit inside a test's transaction, so a slow machine must not defer one."""
    monkeypatch.setattr(batching, "INLINE_TIMEOUT_S", math.inf)


# Sandboxes


@pytest.fixture(scope="session")
def get_sandbox():
    """Opens each launcher once. A broken launcher fails its tests instead of skipping them."""
    sandboxes_by_name = {}

    def get_or_open(name):
        if name not in sandboxes_by_name:
            sandboxes_by_name[name] = open_sandbox(name)
        return sandboxes_by_name[name]

    yield get_or_open
    for sandbox in sandboxes_by_name.values():
        sandbox.close()


@pytest.fixture(params=LAUNCHERS)
def sandbox(request, get_sandbox):
    return get_sandbox(request.param)


@pytest.fixture
def run_code(sandbox):
    """Judges source code, by default on one test whose input is `1 2` and whose answer is `3`."""

    def judge_source(language, source, checks=None, **options):
        checks = checks or [TestCaseData(b"1 2\n", b"3\n", always_record_transcript=True)]
        return judge_task(
            sandbox,
            JudgeTask(
                prepare_language(sandbox, language), source, checks, JudgingOptions(**options)
            ),
        )

    return judge_source


@pytest.fixture
def judge(get_sandbox, worker_languages, monkeypatch):
    """A worker's `JudgementRunner`, which the test calls directly."""
    # The heartbeat has its own connection, which cannot read the test's uncommitted rows.
    monkeypatch.setattr(heartbeat, "PUBLISH_INTERVAL_S", 3600)
    return JudgementRunner(get_sandbox("bubblewrap"), worker_languages)


# Servers


@pytest.fixture
def start_server():
    with ExitStack() as stack:
        yield lambda **environment: stack.enter_context(create_server(**environment))


@pytest.fixture(scope="session")
def server():
    """Shared by the whole session, so it may contain the data of other tests."""
    with create_server(NOJ_SANDBOX="auto", NOJ_LANGUAGES="") as server:
        yield server


# Users


@pytest.fixture
def make_user(db):
    cache.clear()
    create_role_groups()

    def create_user(name, *, is_setter=False, **fields):
        user = User.objects.create_user(name, password=PASSWORD, **fields)
        if is_setter:
            user.groups.add(Group.objects.get(name=SETTERS_GROUP))
        return user

    return create_user


@pytest.fixture
def student(make_user):
    return make_user("student")


@pytest.fixture
def classmate(make_user):
    return make_user("classmate")


@pytest.fixture
def setter(make_user):
    return make_user("setter", is_setter=True)


@pytest.fixture
def other_setter(make_user):
    return make_user("other-setter", is_setter=True)


@pytest.fixture
def admin(make_user):
    return make_user("admin", is_superuser=True, is_staff=True)


@pytest.fixture
def make_client():
    def create_client(user):
        client = Client()
        if user:
            client.force_login(user)
        return client

    return create_client


# Problems


@pytest.fixture
def worker_languages(db):
    """Registers a worker, and returns the version of each language that it supports."""
    versions = {"python3": "Python 3", "c": "gcc"}
    register_worker("bubblewrap", versions, [STOCK_EVALUATOR_IMAGE, STOCK_SOLUTION_IMAGE])
    return versions


@pytest.fixture
def make_problem(setter, worker_languages):
    def create_problem(tests=SUM_TESTS, samples=(1,), **fields):
        problem = Problem(**{"title": "Sums", "owner": setter, "visibility": "public", **fields})
        import_problem(problem, io.BytesIO(build_tests_zip(tests)), samples=samples)
        return problem

    return create_problem


@pytest.fixture
def problem(make_problem):
    return make_problem()


@pytest.fixture
def make_bundle(admin, worker_languages):
    def create_bundle(content=None, **fields):
        source = io.BytesIO(content or build_bundle_zip())
        return import_bundle(source, user=admin, **{"visibility": "public", **fields}).problem

    return create_bundle


@pytest.fixture
def llm_server():
    with LlmServer() as server:
        yield server
        server.shutdown()
