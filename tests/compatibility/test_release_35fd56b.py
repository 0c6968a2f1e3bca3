"""A data directory and a backup written by the release at 35fd56b upgrade without loss."""

import csv
import io
import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache, partial
from importlib import import_module

import pytest
import requests
from pydantic import TypeAdapter

from tests.compatibility.stored_schema import OBJECT_COLUMNS
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.factories.users import PASSWORD
from tests.support.cli import run_noj_checked
from tests.support.polling import wait_for_verdict, wait_until
from tests.support.released_sites import (
    RELEASES_DIR,
    extract_data_directory,
    load_facts,
    select_recorded_fields,
)
from tests.support.remote_judge import FakeRemoteJudge
from tests.support.servers import create_server
from tests.support.services import get_services
from tests.support.totp import generate_totp_code

pytestmark = pytest.mark.long

RELEASE = "35fd56b"
FACTS = load_facts(RELEASE)
NEW_LABEL_BY_OLD_LABEL = import_module(
    "operations.migrations.0005_rename_permissions"
).NEW_LABEL_BY_OLD_LABEL
RELEASED_GRANTS_QUERY = """
    SELECT auth_group.name, app_label, codename FROM auth_group_permissions
    JOIN auth_group ON auth_group.id = group_id
    JOIN auth_permission ON auth_permission.id = permission_id
    JOIN django_content_type ON django_content_type.id = content_type_id
"""
# A permission that keeps the old name of a renamed model grants nothing, so it is left out.
EFFECTIVE_GRANTS_SCRIPT = """
from django.contrib.auth import get_permission_codename
from django.contrib.auth.models import Group
result = [
    (group.name, model._meta.app_label, permission.codename)
    for group in Group.objects.all()
    for permission in group.permissions.all()
    if (model := permission.content_type.model_class())
    and permission.codename
    == get_permission_codename(permission.codename.partition("_")[0], model._meta)
]
"""
COLUMN_VALUES_SCRIPT = """
from django.apps import apps
result = {}
for column in columns:
    model_label, _, field_name = column.rpartition(".")
    values = apps.get_model(model_label)._base_manager.values_list(field_name, flat=True)
    result[column] = [value for value in values if value]
"""
# The upgraded site creates further submissions, which have higher primary keys.
RELEASED_PURPOSES_SCRIPT = """
from judging.models import Submission
result = list(Submission.all_objects.filter(pk__lte=27).values_list("purpose", flat=True))
"""
# SQLite ignores a partial index whose condition is spelled differently in the query.
OUTDATED_INDEXES_SCRIPT = """
from django.apps import apps
from django.db import connection
editor, cursor, result = connection.schema_editor(), connection.cursor(), []
for model in apps.get_models() if connection.vendor == "sqlite" else []:
    for index in filter(lambda index: index.condition, model._meta.indexes):
        cursor.execute("SELECT sql FROM sqlite_master WHERE name = %s", [index.name])
        if cursor.fetchone()[0] != str(index.create_sql(model, editor)):
            result.append(index.name)
"""


class ReleasedRemoteJudge(FakeRemoteJudge):
    """Also serves its problem under the remote ID that the released site stored."""

    def build_response(self, request, body, authorization):
        request = request.replace("problems/far-1", f"problems/{self.problem['id']}")
        return super().build_response(request, body, authorization)


def prepare_data_directory(environment):
    extract_data_directory(RELEASE, environment["NOJ_DATA_DIR"])


def restore_backup(environment):
    run_noj_checked("restore", RELEASES_DIR / RELEASE / "backup.zip", **environment)


@pytest.fixture(scope="module", params=["directory", "backup-sqlite", "backup-postgresql"])
def site(request):
    """Shared by all tests here. Only the rejudge test changes recorded facts, so it is last."""
    prepare = prepare_data_directory if request.param == "directory" else restore_backup
    variables = get_services().create_site() if request.param == "backup-postgresql" else {}
    with create_server(
        prepare=prepare, force_sqlite=True, NOJ_LANGUAGES="python3", **variables
    ) as server:
        yield server


@cache
def sign_in(site, username):
    session = requests.Session()
    password = FACTS["roster_passwords"].get(username, PASSWORD)
    session.get(f"{site.base_url}/accounts/login/")
    post_form(session, f"{site.base_url}/accounts/login/", login=username, password=password)
    return session


def post_form(session, url, **fields):
    response = session.post(url, {"csrfmiddlewaretoken": session.cookies["csrftoken"], **fields})
    assert response.status_code == 200
    return response


def get_page(site, username, url):
    response = sign_in(site, username).get(site.base_url + url, allow_redirects=False)
    assert response.status_code == 200, url
    return response.content.decode("utf-8-sig")


def run_script(site, script):
    """Run `script` on the site's database, and return its variable `result`."""
    script = f"import json\n{script}\nprint(json.dumps(result))"
    output = run_noj_checked("shell", "--no-imports", "-c", script, **site.environment).stdout
    return json.loads(output.splitlines()[-1])


def rename_grant(group_name, app_label, codename):
    """Return a released permission under its model's current name."""
    action, _, model_name = codename.partition("_")
    label = f"{app_label}.{model_name}"
    app_label, model_name = NEW_LABEL_BY_OLD_LABEL.get(label, label).split(".")
    return group_name, app_label, f"{action}_{model_name}"


def export_grades(site):
    return {
        url: list(csv.reader(io.StringIO(get_page(site, "teacher", url))))[1:]
        for url in FACTS["grades"]
    }


def test_upgrade_infers_submission_purposes(site):
    counts = Counter(run_script(site, RELEASED_PURPOSES_SCRIPT))
    del counts["hack_step"]  # the worker deletes them after a day
    assert counts == {"normal": 13, "verification": 3}


def test_upgrade_leaves_no_partial_index_that_queries_cannot_use(site):
    assert run_script(site, OUTDATED_INDEXES_SCRIPT) == []


def test_upgrade_keeps_api_tokens_and_responses(site):
    for username, responses in FACTS["api"].items():
        headers = {"Authorization": f"Bearer {FACTS['tokens'][username]}"}
        for path, expected in responses.items():
            response = requests.get(f"{site.base_url}/api/v1/{path}", headers=headers, timeout=60)
            assert select_recorded_fields(response.json().get("data"), expected) == expected, path


def test_upgrade_keeps_page_contents(site):
    for page in FACTS["pages"]:
        html = get_page(site, page["username"], page["url"])
        assert [text for text in page["texts"] if text not in html] == [], page["url"]


def test_upgrade_keeps_grades_and_auto_submits_overdue_drafts(site):
    wait_until(lambda: export_grades(site) == FACTS["grades"])


def test_rescoring_after_upgrade_keeps_grades(site):
    """The homework's late days span a daylight saving change in its course's time zone."""
    homework, teacher = FACTS["homework"], sign_in(site, "teacher")
    fields = {"activity_problem": homework["item_id"], "points": 100}
    post_form(teacher, site.base_url + homework["url"], **fields)
    assert export_grades(site) == FACTS["grades"]


def test_upgrade_keeps_saved_answers_of_open_attempt(site):
    html = get_page(site, "00102", FACTS["open_attempt"]["url"])
    assert html.count(" checked") == FACTS["open_attempt"]["checked_count"]


def test_upgrade_leaves_no_unknown_key_in_stored_json(site):
    columns = list(OBJECT_COLUMNS)
    script = f"columns = {columns}{COLUMN_VALUES_SCRIPT}"
    values_by_column = run_script(site, script)
    assert values_by_column["problems.ProblemVersion.plan_data"]
    for column, values in values_by_column.items():
        TypeAdapter(list[OBJECT_COLUMNS[column]]).validate_python(values, extra="forbid")


def test_upgrade_keeps_every_group_permission(site, tmp_path):
    extract_data_directory(RELEASE, tmp_path)
    with closing(sqlite3.connect(tmp_path / "database/db.sqlite3")) as database:
        released_grants = set(database.execute(RELEASED_GRANTS_QUERY))
    assert ("Tag editors", "problems", "change_tag") in released_grants
    expected_grants = {rename_grant(*grant) for grant in released_grants}
    assert expected_grants - set(map(tuple, run_script(site, EFFECTIVE_GRANTS_SCRIPT))) == set()


def test_upgrade_grants_no_extra_group_permissions(site):
    for username in ("tagger", "teacher"):
        response = sign_in(site, username).get(f"{site.base_url}/admin/accounts/user/")
        assert response.status_code == 403


def test_upgrade_keeps_two_factor_authentication(site):
    codes = ["abcdef", generate_totp_code(FACTS["totp_secret"]), FACTS["recovery_code"]]
    credentials = {"login": "guarded", "password": PASSWORD}
    post_login = partial(requests.post, f"{site.base_url}/api/v1/auth/login", timeout=60)
    responses = [post_login(json=credentials | {"code": code}) for code in codes]
    assert [response.status_code for response in responses] == [401, 200, 200]


def test_upgrade_keeps_remote_password(site):
    with ReleasedRemoteJudge() as remote_judge:
        remote_judge.token = "renewed"  # the stored token is rejected, so the password is needed
        script = f"RemoteSite.objects.update(base_url={remote_judge.base_url!r})"
        run_noj_checked(
            "shell", "-c", f"from remote.models import RemoteSite; {script}", **site.environment
        )
        _, result = site.api.judge(FACTS["remote_problem"], "python3", ACCEPTED_CODE)
        remote_judge.shutdown()
    assert (result["verdict"], "POST auth/login" in remote_judge.requests) == ("AC", True)


def test_rejudges_after_upgrade_apply_old_hack(site):
    def get_verdicts():
        return {name: wait_for_verdict(site, uuid) for name, uuid in FACTS["submissions"].items()}

    teacher = sign_in(site, "teacher")
    post_form(teacher, site.base_url + FACTS["open_rejudge_url"], decision="apply")
    wait_until(lambda: get_verdicts()["rejudged"] == "WA")
    assert get_verdicts() == {"hacked": "WA", "same_code": "AC", "rejudged": "WA"}

    # Only a hack whose fingerprint is current can become a test.
    preview = post_form(
        teacher, site.base_url + FACTS["hack_ruling_url"], action="add-tests", subtask=0
    )
    assert re.search(r"/admin/judging/rejudge/\d+/", preview.url)
    wait_until(lambda: "Applied" in post_form(teacher, preview.url, decision="apply").text)
    wait_until(lambda: get_verdicts()["same_code"] == "WA")
    assert get_verdicts()["hacked"] == "WA"
