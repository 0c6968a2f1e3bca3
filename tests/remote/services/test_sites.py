from remote.services.sites import check_site_connection


def test_check_site_connection_reports_malformed_host(site, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    site.base_url = "http://127.0.0..1"
    assert "cannot be reached" in check_site_connection(site)
