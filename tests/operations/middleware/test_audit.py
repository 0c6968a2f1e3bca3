import pytest
from django.http import HttpResponse
from django.test import Client

from accounts.services.tokens import create_login_token
from common.audit import log_change
from operations.middleware.audit import AuditMiddleware
from operations.models import AuditEntry
from tests.factories.bundles import build_bundle_zip
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.factories.uploads import build_upload
from tests.factories.users import PASSWORD


def list_audit_rows():
    entries = AuditEntry.objects.exclude(action__startswith="Signed in").order_by("pk")
    return list(entries.values_list("username", "action", "status_code", "details"))


def test_audit_records_api_changes_and_downloads(setter, worker_languages):
    client = Client(headers={"Authorization": f"Bearer {create_login_token(setter)}"})
    response = client.post("/api/v1/problems/import", {"file": build_upload(build_bundle_zip())})
    problem_id = response.json()["data"]["id"]
    client.get("/api/v1/problems/U1")
    submission = {"problem_id": "U1", "language": "python3", "code": ACCEPTED_CODE}
    client.post("/api/v1/submissions", submission)
    client.get("/api/v1/problems/U1/export")
    client.post("/api/v1/tags", {"name": "mine"})
    assert list_audit_rows() == [
        ("setter", "POST /api/v1/problems/import", 201, f"Uploaded tests.zip\nId {problem_id}"),
        ("setter", "Download /api/v1/problems/U1/export", 200, ""),
        ("setter", "POST /api/v1/tags", 403, ""),
    ]


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_audit_records_admin_actions_in_english_without_values(
    make_client, admin, student, language
):
    client, users_url = make_client(admin), "/admin/accounts/user/"
    client.cookies["language"] = language
    passwords = {"password1": "a new secret 77", "password2": "a new secret 77"}
    client.post(f"{users_url}{student.pk}/password/", passwords)
    client.post(users_url, {"action": "revoke_tokens", "_selected_action": [student.pk]})
    assert [details for *_, details in list_audit_rows()] == [
        "Changed user “student”. Changed password.",
        f"Action revoke_tokens: {student.pk}",
    ]


def test_audit_records_change_logged_by_service(rf, admin, student):
    def change_student(request):
        log_change(admin, student, "Reset the password.")
        return HttpResponse()

    request = rf.post("/somewhere/")
    request.user = admin
    AuditMiddleware(change_student)(request)
    expected_details = "Changed user “student”. Reset the password."
    assert list_audit_rows() == [("admin", "POST /somewhere/", 200, expected_details)]


def test_audit_records_path_that_resembles_unaudited_route(make_client, admin):
    path = "/admin/accounts/user/1/preview/"
    make_client(admin).post(path)
    assert [action for _, action, *_ in list_audit_rows()] == [f"POST {path}"]


def test_audit_records_logins_of_staff_only(setter, student):
    for username in ("setter", "student"):
        credentials = {"login": username, "password": PASSWORD}
        Client().post("/accounts/login/", credentials)
        Client().post("/api/v1/auth/login", credentials, "application/json")
    assert list(AuditEntry.objects.values_list("username", "ip_address", "action")) == [
        ("setter", "127.0.0.1", "Signed in at /api/v1/auth/login"),
        ("setter", "127.0.0.1", "Signed in at /accounts/login/"),
    ]


def test_audit_records_user_deleting_own_account(make_client, admin, make_user):
    user = make_user("other", is_staff=True, is_superuser=True)
    make_client(user).post(f"/admin/accounts/user/{user.pk}/delete/", {"post": "yes"})
    entry = AuditEntry.objects.get(action__contains="delete")
    assert (entry.username, entry.user, entry.status_code) == ("other", None, 302)
