"""The LLM gateway, against loopback mocks of the providers' documented behavior."""

import json

import pytest

from tests.support.llm_server import API_KEY


def request_completion(gateway, prompt="France?", **parameters):
    body = json.dumps({"messages": [{"role": "user", "content": prompt}], **parameters})
    return gateway.complete(f"Bearer {gateway.environment['NOJ_LLM_TOKEN']}", body.encode())


def build_completion(content="Paris", finish_reason="stop", **usage):
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 5, "completion_tokens": 5} | usage}


def build_error(message, status=400, **fields):
    return status, {"error": {"message": message, **fields}}


def list_caps(llm_server):
    return [
        {name: value for name, value in request.items() if name.startswith("max_")}
        for request in llm_server.requests
    ]


def respond_like_openai(request):
    if "max_tokens" not in request:
        return build_completion()
    message = (
        "Unsupported parameter: 'max_tokens' is not supported with this model."
        " Use 'max_completion_tokens' instead."
    )
    return build_error(message, param="max_tokens", code="unsupported_parameter")


def respond_like_vllm(request):
    requested = len(request["messages"][0]["content"]) + request.get("max_tokens", 1)
    if requested <= 2048:
        return build_completion()
    message = f"This model's maximum context length is 2048 tokens. You requested {requested}."
    return 400, {"object": "error", "message": message}


@pytest.mark.parametrize(("parameters", "cap"), [({}, 4096), ({"max_tokens": 70}, 70)])
def test_complete_renames_cap_when_max_tokens_is_unsupported(
    create_gateway, llm_server, parameters, cap
):
    gateway = create_gateway(respond_like_openai, max_calls=2)
    assert [request_completion(gateway, **parameters).status for _ in range(2)] == [200, 200]
    assert list_caps(llm_server) == [{"max_tokens": cap}, *[{"max_completion_tokens": cap}] * 2]
    assert gateway.get_failure(1) is None


def test_complete_renames_cap_when_max_completion_tokens_is_unsupported(create_gateway, llm_server):
    error = build_error("Unrecognized request argument supplied: max_completion_tokens")
    gateway = create_gateway(
        lambda request: build_completion() if "max_tokens" in request else error
    )
    assert request_completion(gateway, max_completion_tokens=9).status == 200
    assert list_caps(llm_server)[-1] == {"max_tokens": 9}


@pytest.mark.parametrize("parameters", [{}, {"max_tokens": 3000}])
def test_complete_succeeds_when_only_the_cap_exceeds_the_context(create_gateway, parameters):
    gateway = create_gateway(respond_like_vllm, max_calls=1)
    assert request_completion(gateway, "a" * 2000, **parameters).status == 200
    assert gateway.get_failure(1) is None


def test_complete_rejects_prompt_that_exceeds_the_context(create_gateway):
    gateway = create_gateway(respond_like_vllm)
    assert request_completion(gateway, "a" * 3000).body["error"]["code"] == "invalid_request"
    assert gateway.get_failure(1) is None


@pytest.mark.parametrize(
    "message",
    [
        "max_tokens is too large: 4096. This model supports at most 2048 completion tokens.",
        "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 2048.",
        "Range of max_tokens should be [1, 2000]",
    ],
)
def test_complete_succeeds_when_cap_exceeds_the_output_limit(create_gateway, message):
    error = build_error(message)
    gateway = create_gateway(
        lambda request: error if "max_tokens" in request else build_completion()
    )
    assert request_completion(gateway).status == 200


def test_complete_keeps_cap_that_is_rejected_as_too_small(create_gateway, llm_server):
    request_completion(
        create_gateway(lambda _: build_error("max_tokens must be >= 16")), max_tokens=3
    )
    assert list_caps(llm_server) == [{"max_tokens": 3}]


def respond_after_reasoning(request):
    if request["max_tokens"] < 6000:
        return build_completion("", "length", completion_tokens=request["max_tokens"])
    return build_completion(completion_tokens=6000)


def test_complete_raises_default_cap_that_reasoning_exhausts(create_gateway, llm_server):
    response = request_completion(
        create_gateway(respond_after_reasoning, max_calls=1, max_tokens=20_000)
    )
    assert response.body["choices"][0]["message"]["content"] == "Paris"
    assert sum(caps["max_tokens"] for caps in list_caps(llm_server)) <= 20_000


def test_complete_keeps_script_cap_that_reasoning_exhausts(create_gateway, llm_server):
    request_completion(create_gateway(respond_after_reasoning), max_tokens=100)
    assert list_caps(llm_server) == [{"max_tokens": 100}]


def test_complete_counts_reasoning_from_total_tokens(create_gateway):
    gateway = create_gateway(lambda _: build_completion(total_tokens=3025), max_tokens=6000)
    assert [request_completion(gateway).status for _ in range(3)] == [200, 200, 429]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (
            build_error("'messages[0].role' does not support 'system'.", code="unsupported_value"),
            "(HTTP 400). 'messages[0].role' does not support 'system'.",
        ),
        ((404, [{"error": {"message": "模型不存在"}}]), "(HTTP 404). 模型不存在"),
        (build_error(f"Incorrect key: sk-te****{API_KEY[-4:]}.", 401), "Incorrect key: [key]"),
        (build_error(f"Incorrect key: {API_KEY[:12]}...", 401), "Incorrect key: [key]"),
    ],
)
def test_get_failure_shows_redacted_provider_message_to_editors_only(
    create_gateway, response, expected
):
    gateway = create_gateway(lambda _: response)
    assert request_completion(gateway).body["error"]["message"] == "The provider failed."
    assert gateway.get_failure(1).cause.endswith(expected)
    assert gateway.get_failure(1).note == "The language model could not be used."
