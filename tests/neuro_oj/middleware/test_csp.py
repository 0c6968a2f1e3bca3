import pytest


@pytest.mark.parametrize("path", ["/problems/", "/admin/", "/api/v1/docs", "/nowhere"])
def test_page_policy_forbids_inline_and_external_scripts(make_client, admin, path):
    directives = make_client(admin).get(path)["Content-Security-Policy"].split("; ")
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(directives)


def test_download_is_sandboxed_and_private(make_client, admin, student, make_bundle):
    path = f"/api/v1/problems/{make_bundle().display_id}/export"
    headers = make_client(admin).get(path).headers
    assert headers["Content-Security-Policy"] == "default-src 'none'; sandbox"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Cache-Control"].startswith("private")
    assert make_client(student).get(path).status_code == 403


def test_stored_file_has_no_public_url(make_client, admin, make_bundle):
    name = make_bundle().packs.get().file.name
    for prefix in ("", "/media", "/storage"):
        assert make_client(admin).get(f"{prefix}/{name}").status_code == 404
