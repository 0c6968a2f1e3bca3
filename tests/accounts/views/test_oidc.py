import json
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, unquote_plus

import pytest
from allauth.socialaccount.models import SocialApp

from accounts.views.oidc import OidcAdapter

BASIC, POST = "client_secret_basic", "client_secret_post"
CLIENT_ID, SECRET = "urn:judge", "a+b/c=%d"


class TokenEndpoint(BaseHTTPRequestHandler):
    """Responds with the method and the credentials that it received."""

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        if header := self.headers["Authorization"]:
            received = [BASIC, *map(unquote_plus, b64decode(header.split()[1]).decode().split(":"))]
        else:
            received = [POST, *form["client_id"], *form.get("client_secret", [""])]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"access_token": received}).encode())


@pytest.mark.parametrize(
    ("setting", "supported_methods", "secret", "expected_method"),
    [
        ("auto", [POST, BASIC], SECRET, BASIC),
        ("auto", None, SECRET, BASIC),
        ("auto", [POST], SECRET, POST),
        ("auto", [POST, BASIC], "", POST),
        (POST, [POST, BASIC], SECRET, POST),
        (BASIC, [POST], SECRET, BASIC),
    ],
)
def test_token_request_uses_expected_method(
    rf, settings, setting, supported_methods, secret, expected_method
):
    settings.OIDC_AUTH_METHOD = setting
    app = SocialApp(client_id=CLIENT_ID, secret=secret)
    with HTTPServer(("127.0.0.1", 0), TokenEndpoint) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        adapter = OidcAdapter(request := rf.get("/"), "sso")
        adapter.get_provider = lambda: SimpleNamespace(app=app)
        adapter.get_callback_url = lambda *arguments: "/callback/"
        adapter._openid_config = {"token_endpoint": f"http://127.0.0.1:{server.server_port}/"}
        if supported_methods:
            adapter._openid_config["token_endpoint_auth_methods_supported"] = supported_methods
        response = adapter.get_client(request, app).get_access_token("code")
    assert response["access_token"] == [expected_method, CLIENT_ID, secret]
