"""The web proxy and the LLM gateway, from a sandbox. Every connection goes to the test's server."""

import pytest

from judging.evaluation import proxy
from tests.factories.bundles import LLM_MANIFEST_CHANGES
from tests.support.llm_server import API_KEY

NETWORK_ENABLED = {"evaluator.network": {"enabled": True}}
HTTP_HELPERS = """
import http.client, os, socket, urllib.error, urllib.parse, urllib.request
os.environ["no_proxy"] = os.environ["NO_PROXY"] = ""
def fetch(host): return json.load(urllib.request.urlopen(f"http://{host}:{PORT}/a?b=1"))
def tunnel():
    connection = http.client.HTTPConnection(urllib.parse.urlsplit(os.environ["https_proxy"]).netloc)
    connection.set_tunnel("localhost", PORT)
    connection.request("GET", "/inside")
    return json.load(connection.getresponse())
"""
LLM_HELPER = """
def call_llm(**options):
    return llm.complete(messages=[{"role": "user", "content": "France?"}], **options)
"""
CONCURRENT_CALLS = """
from concurrent.futures import ThreadPoolExecutor
def attempt(_):
    try: return bool(call_llm(max_tokens=100))
    except llm.LLMError as error:
        assert (error.status_code, error.error_code) == (429, "out_of_usage")
assert 0 < sum(map(bool, ThreadPoolExecutor(30).map(attempt, range(30)))) < 30
"""


def test_evaluator_cannot_connect_without_network_permission(assert_script_passes, llm_server):
    script = "raises(urllib.error.URLError, fetch, '127.0.0.1')"
    assert_script_passes(f"PORT = {llm_server.server_port}{HTTP_HELPERS}{script}")
    assert llm_server.requests == []


def test_proxy_rejects_host_addresses(assert_script_passes, llm_server):
    script = """
for host in ("127.0.0.1", "localhost"):
    assert raises(urllib.error.HTTPError, fetch, host).code == 403
assert "403" in str(raises(OSError, tunnel))
raises(OSError, socket.create_connection, ("127.0.0.1", PORT))
"""
    assert_script_passes(
        f"PORT = {llm_server.server_port}{HTTP_HELPERS}{script}", changes=NETWORK_ENABLED
    )
    assert llm_server.requests == []


def test_proxy_forwards_requests_and_tunnels_to_allowed_destination(
    assert_script_passes, llm_server, monkeypatch
):
    monkeypatch.setattr(proxy, "check_destination", lambda *arguments: None)
    script = "assert [fetch('127.0.0.1'), tunnel()] == [{'path': '/a?b=1'}, {'path': '/inside'}]"
    assert_script_passes(
        f"PORT = {llm_server.server_port}{HTTP_HELPERS}{script}", changes=NETWORK_ENABLED
    )


def test_llm_complete_uses_site_model_without_exposing_api_key(
    assert_script_passes, create_gateway, llm_server
):
    script = f"""
import os
response = call_llm(model="huge", temperature=0, max_tokens=5)
assert response["choices"][0]["message"]["content"] == "Paris."
assert (os.environ["NOJ_LLM_ALLOWED_MODELS"], os.environ["NOJ_REJUDGE_SEQ"]) == ("tiny", "0")
assert "{API_KEY}" not in str(os.environ) and runner.call("f") == []
for name, bad in ("max_retries", 3), ("max_retries", True), ("timeout", 0), ("timeout", 301):
    raises(ValueError, call_llm, **{{name: bad}})
raises(llm.LLMError, llm.complete, messages=[])
assert raises(llm.LLMError, call_llm, n=50).status_code == 400
os.environ["NOJ_LLM_TOKEN"] = "another"
assert raises(llm.LLMError, call_llm).status_code == 401
"""
    solution = "import os\ndef f(): return [name for name in os.environ if 'NOJ' in name]"
    assert_script_passes(
        LLM_HELPER + script, solution, LLM_MANIFEST_CHANGES, gateway=create_gateway()
    )
    [request] = llm_server.requests
    assert (request["model"], request["temperature"], request["max_tokens"]) == ("tiny", 0, 5)


def test_llm_budget_limits_concurrent_calls(assert_script_passes, create_gateway, llm_server):
    llm_server.delay_s = 0.05
    assert_script_passes(
        LLM_HELPER + CONCURRENT_CALLS,
        changes=LLM_MANIFEST_CHANGES,
        gateway=create_gateway(max_calls=7),
    )
    assert len(llm_server.requests) == 7


def test_llm_budget_limits_tokens_of_concurrent_calls(
    assert_script_passes, create_gateway, llm_server
):
    llm_server.delay_s = 0.05
    assert_script_passes(
        LLM_HELPER + CONCURRENT_CALLS,
        changes=LLM_MANIFEST_CHANGES,
        gateway=create_gateway(max_tokens=1050),
    )
    assert 950 < sum(llm_server.tokens) <= 1050


def test_llm_budget_rejects_oversized_prompt_before_sending(
    assert_script_passes, create_gateway, llm_server
):
    script = "raises(llm.LLMError, llm.complete, messages=[{'role': 'user', 'content': '7' * 800}])"
    assert_script_passes(
        script, changes=LLM_MANIFEST_CHANGES, gateway=create_gateway(max_tokens=300)
    )
    assert llm_server.requests == []


def test_successful_retry_clears_failure_but_uses_budget(
    assert_script_passes, create_gateway, llm_server
):
    llm_server.statuses = [503, 429]
    script = "call_llm(max_retries=2)\n"
    script += "assert raises(llm.LLMError, call_llm).error_code == 'out_of_usage'"
    assert_script_passes(
        LLM_HELPER + script, changes=LLM_MANIFEST_CHANGES, gateway=create_gateway(max_calls=3)
    )


@pytest.mark.parametrize(
    ("status", "error_message", "verdict"),
    [(500, "Oops", "IE"), (401, "Bad key", "IE"), (400, "Bad key", "IE"), (400, "Too long", "WA")],
)
def test_provider_failure_gives_internal_error_even_if_script_catches_it(
    evaluate_script, create_gateway, llm_server, status, error_message, verdict
):
    llm_server.statuses, llm_server.error_message = [status], error_message
    script = "try: call_llm(max_retries=0)\nexcept llm.LLMError as error: print(error)\n"
    script += "result.accept(0)"
    result = evaluate_script(
        LLM_HELPER + script, changes=LLM_MANIFEST_CHANGES, gateway=create_gateway()
    )
    assert result.verdict == verdict
    assert "HTTP" in result.evaluator_log
    assert API_KEY[:-3] not in str(result)


def test_stalled_provider_gives_internal_error_instead_of_timeout(
    evaluate_script, create_gateway, llm_server
):
    llm_server.delay_s = 3
    script = "register_capability('call_llm', call_llm)\nrunner.call('f', timeout_ms=1000)"
    solution = "import noj_solution_sdk as s\ndef f(): s.call_capability('call_llm')"
    changes = LLM_MANIFEST_CHANGES | {"solution.call_timeout_ms": 1000}
    assert (
        evaluate_script(LLM_HELPER + script, solution, changes, gateway=create_gateway()).verdict
        == "IE"
    )


def test_llm_call_just_before_timeout_gives_time_limit_exceeded(
    evaluate_script, create_gateway, llm_server
):
    llm_server.delay_s = 3
    script = "register_capability('call_llm', call_llm)\nrunner.call('f', timeout_ms=1000)"
    solution = "import time, noj_solution_sdk as s\n"
    solution += "def f(): time.sleep(0.8); s.call_capability('call_llm')"
    assert (
        evaluate_script(
            LLM_HELPER + script, solution, LLM_MANIFEST_CHANGES, gateway=create_gateway()
        ).verdict
        == "TLE"
    )
