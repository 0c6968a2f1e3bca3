"""Forwards one evaluation's chat completions to the LLM provider.

The evaluator authenticates with a token of its own, and never receives the provider's API key.
"""

import hashlib
import json
import secrets
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import requests

from common.rate_limits import RateLimitError
from judging.evaluation import provider_errors
from judging.evaluation.budget import BudgetExceededError, LlmBudget, estimate_tokens
from problems.messages import catalog

PROVIDER_TIMEOUT_S = (10, 180)  # connect and read
STALL_TIMEOUT_S = 30
DEFAULT_COMPLETION_TOKENS = 4096  # providers reject a cap above the model's maximum
CAP_FIELDS = ("max_tokens", "max_completion_tokens")
PROMPT_FIELDS = ("messages", "tools", "response_format")
# An allowlist, because other fields could multiply the cost or select another model.
FORWARDED_FIELDS = (
    *("messages", "temperature", "top_p", "top_k", "stop", "seed", "response_format", "logprobs"),
    *("top_logprobs", "logit_bias", "presence_penalty", "frequency_penalty", "tools"),
    *("tool_choice", "parallel_tool_calls", "reasoning_effort", "enable_thinking", "thinking"),
)


@dataclass(frozen=True)
class LlmProvider:
    base_url: str
    model: str
    api_key: str = field(repr=False)


@dataclass(frozen=True)
class GatewayResponse:
    status: int
    body: Any
    retry_after: str = ""


@dataclass(frozen=True)
class GatewayFailure:
    note: str  # for the student
    cause: str  # for the problem's editors


@dataclass
class LlmUsage:
    """One call's token counts. They are upper estimates until the provider responds."""

    prompt_tokens: int
    completion_tokens: int
    status: int = 0  # the provider's HTTP status


# On entry, it stores the estimate, or raises RateLimitError if the user's quota is exhausted.
# On exit, it stores the final usage.
UsageRecorder = Callable[[LlmUsage], AbstractContextManager[object]]


def build_error_response(
    status: int, code: str, message: str, retry_after: str = ""
) -> GatewayResponse:
    return GatewayResponse(status, {"error": {"code": code, "message": message}}, retry_after)


class LlmGateway:
    def __init__(
        self,
        provider: LlmProvider,
        budget: LlmBudget,
        extra_environment: Mapping[str, str],
        record_usage: UsageRecorder = nullcontext,
    ) -> None:
        self._provider, self._budget, self._record_usage = provider, budget, record_usage
        self._token = secrets.token_urlsafe()  # valid only on this evaluation's bridge
        # By request hash. An entry is removed if a retry of that request succeeds.
        self._failures: dict[bytes, GatewayFailure] = {}
        self._pending_since_by_thread: dict[int, float] = {}
        # The name of the token cap field, set once the provider has rejected the other name.
        self._supported_cap_field = ""
        self.environment = {
            "NOJ_LLM_TOKEN": self._token,
            "NOJ_LLM_PROVIDER_ID": "default",
            "NOJ_LLM_ALLOWED_MODELS": provider.model,
            **extra_environment,
        }

    def get_failure(self, stall_timeout_s: float) -> GatewayFailure | None:
        """Return a failure that invalidates the result, even if the script caught its error.

        A call that has been pending for longer than `stall_timeout_s` counts as one.
        """
        for pending_since in list(self._pending_since_by_thread.values()):
            if time.monotonic() - pending_since > min(stall_timeout_s, STALL_TIMEOUT_S):
                cause = "The provider had not responded when the evaluation ended."
                return GatewayFailure(catalog.LLM_UNAVAILABLE, cause)
        return next(iter(list(self._failures.values())), None)

    def complete(self, authorization: str, body: bytes) -> GatewayResponse:
        """Handle a POST to /v1/chat/completions with this Authorization header and body."""
        if not secrets.compare_digest(authorization.encode(), f"Bearer {self._token}".encode()):
            message = "The bearer token does not match NOJ_LLM_TOKEN."
            return build_error_response(401, "invalid_token", message)
        try:
            request, cap = self._build_provider_request(json.loads(body))
        except (ValueError, RecursionError) as error:
            return build_error_response(400, "invalid_request", str(error))
        request_hash = hashlib.sha256(body).digest()
        try:
            response = self._call_within_budget(
                request, request_hash, cap or DEFAULT_COMPLETION_TOKENS
            )
            if cap is None and _is_truncated_before_answer(response):
                # Reasoning used the whole default cap, which the script did not choose.
                return self._call_within_budget(request, request_hash, sys.maxsize, call_count=0)
            return response
        except BudgetExceededError:
            message = "This submission's LLM budget is exhausted."
            return build_error_response(429, "out_of_usage", message)
        except RateLimitError as error:
            cause = "The student's LLM quota is exhausted."
            self._failures[request_hash] = GatewayFailure(str(error), cause)
            return build_error_response(429, "out_of_usage", str(error))

    def _build_provider_request(self, body: Any) -> tuple[dict[str, Any], int | None]:
        """Return the request for the provider, and the token cap that the script set, if any."""
        if not isinstance(body, dict) or not isinstance(body.get("messages"), list):
            raise ValueError("The body must be an object in which `messages` is a list.")
        if body.get("stream") or body.get("n") not in (None, 1):
            raise ValueError("`stream`, and an `n` other than 1, are not supported.")
        forwarded = {name: body[name] for name in FORWARDED_FIELDS if name in body}
        request = {**forwarded, "model": self._provider.model}
        for cap_field in CAP_FIELDS:
            if (cap := body.get(cap_field)) is not None:
                if type(cap) is not int or cap < 1:
                    raise ValueError(f"{cap_field} must be a positive integer.")
                return request | {cap_field: cap}, cap
        return request, None

    def _call_within_budget(
        self, request: dict[str, Any], request_hash: bytes, cap: int, call_count: int = 1
    ) -> GatewayResponse:
        prompt = _encode_json([request[name] for name in PROMPT_FIELDS if name in request])
        with self._budget.reserve_tokens(prompt, cap, call_count) as reservation:
            usage = LlmUsage(estimate_tokens(prompt), reservation.completion_tokens)
            with self._record_usage(usage):
                response = self._call_provider(request, request_hash, usage)
            reservation.used_tokens = usage.prompt_tokens + usage.completion_tokens
            return response

    def _call_provider(
        self, request: dict[str, Any], request_hash: bytes, usage: LlmUsage
    ) -> GatewayResponse:
        """Replace the estimates in `usage` with the actual counts, which are 0 after an error."""
        prompt_estimate, cap = usage.prompt_tokens, usage.completion_tokens
        usage.prompt_tokens = usage.completion_tokens = 0
        self._pending_since_by_thread[threading.get_ident()] = time.monotonic()
        try:
            usage.status, text, retry_after = self._post_with_cap(request, cap)
        except requests.RequestException as error:
            message = "The provider could not be reached"
            self._record_failure(request_hash, f"{message}: {type(error).__name__}.")
            return build_error_response(502, "provider_unreachable", f"{message}.")
        finally:
            del self._pending_since_by_thread[threading.get_ident()]
        if provider_errors.is_prompt_error(usage.status, text):
            self._failures.pop(request_hash, None)
            message = "The provider rejected the prompt's content or length."
            return build_error_response(400, "invalid_request", message)
        if usage.status == 200 and (body := _parse_completion(text)):
            self._failures.pop(request_hash, None)
            usage.prompt_tokens, usage.completion_tokens = _count_tokens(body, prompt_estimate)
            return GatewayResponse(200, body)
        message = provider_errors.get_error_message(text, self._provider.api_key)
        cause = f"The provider returned no completion (HTTP {usage.status}). {message}"
        self._record_failure(request_hash, cause.strip())
        if usage.status == 429:
            return build_error_response(
                429, "rate_limit_exceeded", "The provider is busy.", retry_after
            )
        return build_error_response(502, "provider_error", "The provider failed.")

    def _post_with_cap(self, request: dict[str, Any], cap: int) -> tuple[int, str, str]:
        """Send `request`, and resend it if the provider rejects the name or the value of `cap`."""
        uncapped = {name: value for name, value in request.items() if name not in CAP_FIELDS}
        requested_field = next((name for name in CAP_FIELDS if name in request), CAP_FIELDS[0])
        cap_field = self._supported_cap_field or requested_field
        status, text, retry_after = self._post_request(uncapped | {cap_field: cap})
        if provider_errors.is_unsupported_parameter(status, text, cap_field):
            [cap_field] = set(CAP_FIELDS) - {cap_field}
            status, text, retry_after = self._post_request(uncapped | {cap_field: cap})
            if provider_errors.is_unsupported_parameter(status, text, cap_field):
                return status, text, retry_after  # no cap could be enforced
            self._supported_cap_field = cap_field
        if provider_errors.is_token_limit_error(status, text):
            # If this succeeds, the model's own limit is below `cap`, so the budget still holds.
            return self._post_request(uncapped)
        return status, text, retry_after

    def _post_request(self, request: dict[str, Any]) -> tuple[int, str, str]:
        """Return the status, the body with the API key redacted, and the Retry-After header."""
        api_key = self._provider.api_key
        response = requests.post(
            f"{self._provider.base_url.rstrip('/')}/chat/completions",
            data=json.dumps(request),
            headers={"Content-Type": "application/json"}
            | ({"Authorization": f"Bearer {api_key}"} if api_key else {}),
            timeout=PROVIDER_TIMEOUT_S,
            allow_redirects=False,
        )
        text = response.content.decode(errors="replace")
        if len(api_key) >= provider_errors.MIN_SECRET_CHARS:
            text = text.replace(api_key, "[key]")
        return response.status_code, text, response.headers.get("Retry-After", "")

    def _record_failure(self, request_hash: bytes, cause: str) -> None:
        self._failures[request_hash] = GatewayFailure(catalog.LLM_UNAVAILABLE, cause)


def _encode_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _parse_completion(text: str) -> dict[str, Any] | None:
    try:
        body = json.loads(text)
    except ValueError:
        return None
    return body if isinstance(body, dict) and body.get("choices") else None


def _is_truncated_before_answer(response: GatewayResponse) -> bool:
    match response.body:
        case {"choices": [{"finish_reason": "length", "message": dict(message)}]}:
            return not message.get("content") and not message.get("tool_calls")
    return False


def _count_tokens(body: dict[str, Any], prompt_estimate: int) -> tuple[int, int]:
    """Return the prompt and completion token counts, including reasoning tokens."""
    prompt_tokens = _get_token_count(body, "prompt_tokens", prompt_estimate)
    completion_estimate = estimate_tokens(_encode_json(body["choices"]))
    completion_tokens = _get_token_count(body, "completion_tokens", completion_estimate)
    # Gemini and xAI count reasoning in `total_tokens`, but not in `completion_tokens`.
    total_tokens = _get_token_count(body, "total_tokens", 0)
    return prompt_tokens, max(completion_tokens, total_tokens - prompt_tokens)


def _get_token_count(body: dict[str, Any], name: str, default: int) -> int:
    usage = body.get("usage")
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if type(count) is int and 0 <= count < 2**31 else default
