"""A judge on loopback that responds as Neuro OJ does, without neuro_oj's additional fields."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.factories.users import PASSWORD

DROP_RESPONSE = object()  # process the request, then close the connection without responding


class FakeRemoteJudge(ThreadingHTTPServer):
    """`injected_responses` maps a request such as "POST submissions" to its next response."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), RemoteJudgeRequestHandler)
        self.base_url = f"http://127.0.0.1:{self.server_port}"
        self.problem = {"id": "remote-1", "title": "Sums", "description": "Add. ![](/pictures/1)"}
        self.result = {"status": "finished", "score": 10000}
        self.token = "first"
        self.submissions, self.requests, self.injected_responses = {}, [], {}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def build_response(self, request, body, authorization):
        if request == "POST auth/login":
            is_valid = body == {"login": "bot", "password": PASSWORD}
            return (200, {"data": {"token": self.token}}) if is_valid else (401, {"error": "No."})
        if authorization != f"Bearer {self.token}":
            return 401, {"error": "Sign in."}
        if request in ("GET problems/P1", "GET problems/remote-1"):
            return 200, {"data": self.problem}
        if request == "POST submissions":
            id = f"s{len(self.requests)}"
            self.submissions[id] = body | {"id": id}
            return 201, {"data": {"id": id}}
        if request == "GET submissions":
            return 200, {"data": [{"id": id} for id in reversed(self.submissions)]}
        if submission := self.submissions.get(request.removeprefix("GET submissions/")):
            status = "finished" if self.result else "judging"
            return 200, {"data": submission | {"status": status, "result": self.result}}
        return 404, {"error": "Not found."}


class RemoteJudgeRequestHandler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        server = self.server
        request = f"{self.command} {urlsplit(self.path).path.removeprefix('/api/v1/')}"
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        server.requests.append(request)
        injected = server.injected_responses.pop(request, None)
        if injected in (None, DROP_RESPONSE):
            status, content = server.build_response(request, body, self.headers["Authorization"])
        else:
            status, content = injected
        if injected is not DROP_RESPONSE:
            self.send_response(status)
            self.send_header("Location", "/redirect-target")
            self.end_headers()
            is_raw = isinstance(content, bytes)
            self.wfile.write(content if is_raw else json.dumps(content).encode())

    do_POST = do_GET
