import re

import pytest

from accounts.models import User
from operations.models import AuditEntry

MARKUP = '"><script>'


@pytest.mark.parametrize("query", ["", "?o=2", "?_popup=1", f"?q={MARKUP}"])
def test_changelist_escapes_cells_and_parameters(make_client, admin, query):
    AuditEntry.objects.create(username=MARKUP, action=MARKUP, details=MARKUP)
    html = make_client(admin).get(f"/admin/operations/auditentry/{query}").text
    assert "&gt;&lt;script&gt;" in html
    assert MARKUP not in html


def test_changelist_escapes_checkbox_label(make_client, admin):
    User.objects.create(username=MARKUP)
    html = make_client(admin).get("/admin/accounts/user/").text
    assert 'aria-label="Select &#34;&gt;&lt;script&gt; for an action"' in html


def test_changelist_link_opens_change_page(make_client, admin):
    client = make_client(admin)
    html = client.get("/admin/accounts/user/?q=admin").text
    url = re.search(r'<th class="field-\w+"><a href="([^"]+)"', html)[1]
    assert url == f"/admin/accounts/user/{admin.pk}/change/?_changelist_filters=q%3Dadmin"
