def test_admin_login_redirects_visitor_to_site_login(db, client):
    assert client.get("/admin/login/")["Location"].startswith("/accounts/login/?next=")


def test_admin_login_rejects_student(make_client, student):
    assert make_client(student).get("/admin/login/").status_code == 403
