import io
import json
import urllib.error
import urllib.request
import uuid
from contextlib import ExitStack

import pytest
import requests
from django.urls import get_resolver
from drf_spectacular.generators import SchemaGenerator

from courses.models import Course
from neuro_oj import body_limits
from problems.packages.limits import GIB, MIB
from tests.factories.bundles import build_bundle_zip
from tests.factories.users import PASSWORD
from tests.support.servers import open_socket

MULTIPART = "multipart/form-data; boundary=x"
ARTIFACT = {"submission_mode": "artifact", "artifact_max_size_mb": 300}


class UnreadableBody(io.BytesIO):
    def read(self, *args):
        pytest.fail("The body was read.")

    readline = read


def send_preflight(client, path, length, content_type=MULTIPART, **environ):
    """Return the response to headers alone, whose status is 100 if the length is accepted."""
    client.handler.enforce_csrf_checks = True
    environ |= {"wsgi.input": UnreadableBody(), "asgi.scope": {"noj.is_preflight": True}}
    return client.generic(
        "POST", path, CONTENT_TYPE=content_type, CONTENT_LENGTH=str(length), **environ
    )


def test_api_route_declares_file_limit_exactly_when_schema_has_file_field():
    schema = SchemaGenerator().get_schema(public=True)
    file_schemas = {
        name
        for name, component in schema["components"]["schemas"].items()
        if '"binary"' in json.dumps(component)
    }
    assert file_schemas
    for path, operations in schema["paths"].items():
        request_body = json.dumps(
            [operation.get("requestBody") for operation in operations.values()]
        )
        has_file_field = any(f'/{name}"' in request_body for name in file_schemas)
        sample = "1" if "/tags/" in path else str(uuid.uuid4())
        match = get_resolver().resolve(path.format(id=sample, uuid=sample, qid=sample))
        assert (body_limits.get_route_key(match) in body_limits.UPLOAD_ROUTES) == has_file_field


@pytest.mark.parametrize(
    "path", ["/accounts/login/", "/classes/join/", "/api/v1/tags", "/admin/auth/group/add/", "/no"]
)
def test_undeclared_route_has_default_limit_even_for_admin(make_client, admin, path):
    client = make_client(admin)
    assert send_preflight(client, path, MIB).status_code == 100
    response = send_preflight(client, path, MIB + 1)
    assert response.status_code == 413
    assert "The request is over the limit of 1 MiB." in response.text


@pytest.mark.parametrize(
    ("role", "path", "length", "expected_status"),
    [
        ("student", "/api/v1/problems", 2 * MIB, 100),
        ("student", "/api/v1/problems", 3 * MIB, 413),
        ("student", "/api/v1/problems/import-bundle", 128 * MIB + 500, 100),
        ("student", "/api/v1/problems/import-bundle", 131 * MIB, 413),
        ("student", "/api/v1/problems/import", 2 * MIB, 403),
        ("student", "/admin/problems/problem/add/", 2 * MIB, 403),
        ("student", "/api/v1/submissions", 3 * MIB, 413),
        ("student", "/problems/U1/submit/", 2 * MIB, 100),
        ("student", "/problems/U1/submit/", 3 * MIB, 413),
        ("student", "/problems/U404/submit/", 2 * MIB, 404),
        ("student", "/problems/U1/hacks/solutions/1/", 8 * MIB + 500, 100),
        ("student", "/problems/U1/hacks/solutions/1/", 11 * MIB, 413),
        ("other_setter", "/api/v1/problems/U1/test-data", 2 * MIB, 403),
        ("setter", "/api/v1/problems/U1/test-data", 2 * GIB + 500, 100),
        ("setter", "/api/v1/problems/import", 2 * GIB + 500, 100),
        ("setter", "/admin/problems/problem/1/change/", 2 * GIB + 500, 100),
        ("setter", "/admin/problems/problem/import/", 3 * GIB, 413),
        ("setter", "/admin/problems/problem/1/picture/", 13 * MIB, 413),
        (None, "/api/v1/problems/import-bundle", 2 * MIB, 401),
        (None, "/problems/U1/submit/", 2 * MIB, 401),
    ],
)
def test_limit_depends_on_route_and_user(
    request, make_client, problem, role, path, length, expected_status
):
    client = make_client(role and request.getfixturevalue(role))
    assert send_preflight(client, path, length).status_code == expected_status


def test_file_limit_does_not_apply_to_json(make_client, admin):
    path = "/api/v1/problems/import"
    assert send_preflight(make_client(admin), path, 3 * MIB, "application/json").status_code == 413


def test_invalid_token_is_rejected_despite_session(make_client, admin):
    path = "/api/v1/problems/import"
    response = send_preflight(make_client(admin), path, GIB, HTTP_AUTHORIZATION="Bearer 00")
    assert (response.status_code, response.json()["code"]) == (401, "UNAUTHORIZED")


def test_roster_limit_applies_to_teachers_of_course(make_client, setter, student):
    make_client(setter).post("/classes/new/", {"name": "Algorithms"})
    path = f"/classes/{Course.objects.get().uuid}/roster/"
    assert send_preflight(make_client(setter), path, 10 * MIB + 500).status_code == 100
    assert send_preflight(make_client(student), path, 2 * MIB).status_code == 403


@pytest.mark.parametrize(
    "path", ["/problems/{}/submit/", "/api/v1/problems/{}/self-test", "/api/v1/submissions"]
)
def test_submission_limit_equals_artifact_size_limit(make_client, student, make_bundle, path):
    make_bundle(build_bundle_zip(ARTIFACT | {"artifact_max_size_mb": 900}), visibility="private")
    path = path.format(make_bundle(build_bundle_zip(ARTIFACT)).display_id)
    assert send_preflight(make_client(student), path, 300 * MIB + 500).status_code == 100
    assert "limit of 300 MiB" in send_preflight(make_client(student), path, 303 * MIB).text


def test_submission_limit_is_not_raised_by_own_bundle(make_client, student, make_bundle):
    problem = make_bundle(build_bundle_zip(ARTIFACT), visibility="private")
    problem.owner = student
    problem.save()
    assert (
        "limit of 128 MiB" in send_preflight(make_client(student), "/api/v1/submissions", GIB).text
    )


def test_rejection_reaches_client_that_sends_the_whole_body_first(server):
    request = urllib.request.Request(f"{server.base_url}/api/v1/auth/login", bytes(40 * MIB))
    with pytest.raises(urllib.error.HTTPError) as error:
        urllib.request.urlopen(request, timeout=30)
    assert error.value.code == 413
    assert json.load(error.value)["error"] == "The request is over the limit of 1 MiB."


def test_chunked_body_returns_411(server):
    response = requests.post(f"{server.base_url}/api/v1/auth/login", data=iter([b"{}"]))
    assert (response.status_code, "Content-Length" in response.text) == (411, True)


def test_upload_proceeds_while_other_clients_stall(server):
    credentials = {"login": "admin", "password": PASSWORD}
    token = requests.post(f"{server.base_url}/api/v1/auth/login", json=credentials).json()
    headers = {"Authorization": f"Bearer {token['data']['token']}"}
    with ExitStack() as stack:
        for _ in range(20):
            client = open_socket(server)
            stack.enter_context(client).sendall(
                f"POST /api/v1/problems/import HTTP/1.1\r\nHost: localhost\r\n"
                f"Content-Type: {MULTIPART}\r\nContent-Length: {GIB}\r\n\r\n--x".encode()
            )
            assert client.recv(4096).startswith(b"HTTP/1.1 401")
        url, files = f"{server.base_url}/api/v1/problems/import", {"file": bytes(5 * MIB)}
        response = requests.post(url, files=files, headers=headers, timeout=30)
    assert "is not a zip" in response.json()["error"]
