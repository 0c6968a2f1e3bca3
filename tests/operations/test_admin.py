import pytest

from operations.models import AuditEntry

STATUS_URL = "/admin/operations/installation/"
AUDIT_URL = "/admin/operations/auditentry/"


def test_status_page_shows_workers_and_internal_errors(busy_site, make_client, admin):
    html = make_client(admin).get(STATUS_URL).text
    for text in ("The &lt;sandbox&gt; failed.", "Online", "1 judged in the last hour", "python3"):
        assert text in html


@pytest.mark.parametrize("url", [STATUS_URL, AUDIT_URL])
def test_operations_page_is_forbidden_for_setter(make_client, setter, url):
    assert make_client(setter).get(url).status_code == 403


def test_audit_entry_is_searchable_but_read_only(make_client, admin):
    entry = AuditEntry.objects.create(username="other", action="POST /somewhere/")
    client, url = make_client(admin), f"{AUDIT_URL}{entry.pk}"
    assert client.post(f"{url}/delete/", {"post": "yes"}).status_code == 403
    assert client.post(f"{url}/change/", {"username": "nobody"}).status_code == 403
    assert entry.action in client.get(f"{AUDIT_URL}?q=other").text
