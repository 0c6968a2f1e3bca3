"""A mock OpenAI-compatible provider on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

API_KEY = "sk-test-0123456789abcdef"
CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Italy": "Rome", "Egypt": "Cairo"}


class LlmServer(ThreadingHTTPServer):
    """Each response uses all of `max_tokens`. `statuses` are error statuses to return first."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), LlmRequestHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.statuses, self.tokens, self.delay_s = [], [], [], 0
        self.error_message = "Bad key"
        self.respond = None  # overrides the response: takes a request, returns (status, body)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class LlmRequestHandler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_json(200, {"path": self.path})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        time.sleep(self.server.delay_s)
        if self.server.respond:
            return self.send_json(*self.server.respond(request))
        authorization = self.headers["Authorization"]
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        if status != 200 or authorization != f"Bearer {API_KEY}":
            return self.send_json(
                401 if status == 200 else status,
                {"error": f"{self.server.error_message}: {authorization[:-3]}"},
            )
        question = request["messages"][-1]["content"]
        city = next((city for country, city in CAPITALS.items() if country in question), "No idea")
        usage = {
            "prompt_tokens": len(question) // 4 + 1,
            "completion_tokens": request["max_tokens"],
        }
        self.server.tokens.append(sum(usage.values()))
        return self.send_json(
            200, {"choices": [{"message": {"content": f"{city}."}}], "usage": usage}
        )

    def send_json(self, status, body):
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
