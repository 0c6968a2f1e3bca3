"""Chat completions through the judge's gateway, for problems whose manifest has `llm`."""

from __future__ import annotations

import importlib
import json
import os
import time
from typing import Any

RETRYABLE_STATUSES = (500, 502, 503, 504)
RETRYABLE_CODES = ("rate_limit_exceeded", "provider_queue_timeout")  # with status 429
MAX_RETRY_DELAY_S = 61


class LLMError(Exception):
    def __init__(
        self, message: str = "", status_code: int | None = None, error_code: str | None = None
    ) -> None:
        super().__init__(message)
        self.status_code, self.error_code = status_code, error_code
        self.retry_after_s: float | None = None


def complete(
    model: str | None = None,
    messages: list[dict[str, Any]] | None = None,
    *,
    max_retries: int = 1,
    timeout: float = 185,
    **params: Any,
) -> Any:
    """Return the OpenAI-style response as a dict. Every attempt counts against the budget."""
    if type(max_retries) is not int or not 0 <= max_retries <= 2:
        raise ValueError("max_retries must be 0, 1 or 2")
    if isinstance(timeout, bool) or not isinstance(timeout, (int, float)) or not 0 < timeout <= 300:
        raise ValueError("timeout must be more than 0 and at most 300 seconds")
    url, token = os.environ.get("NOJ_LLM_GATEWAY_URL"), os.environ.get("NOJ_LLM_TOKEN")
    if not url or not token:
        raise LLMError("NOJ_LLM_GATEWAY_URL and NOJ_LLM_TOKEN are set only for LLM problems")
    if not messages:
        raise LLMError("messages must not be empty")
    model = model or os.environ.get("NOJ_LLM_ALLOWED_MODELS", "").split(",")[0].strip()
    if not model:
        raise LLMError("no model is given or allowed")
    body = json.dumps({"model": model, "messages": messages, **params}).encode()
    for attempt in range(max_retries):
        try:
            return _post_request(url, token, body, timeout)
        except LLMError as error:
            if not _is_transient(error):
                raise
            delay_s = error.retry_after_s
            time.sleep(min(0.5 * 2**attempt if delay_s is None else delay_s, MAX_RETRY_DELAY_S))
    return _post_request(url, token, body, timeout)


def _is_transient(error: LLMError) -> bool:
    if error.status_code == 429:
        return error.error_code in RETRYABLE_CODES
    return error.status_code in (None, *RETRYABLE_STATUSES)


def _post_request(url: str, token: str, body: bytes, timeout: float) -> Any:
    http = importlib.import_module("http.client")  # slow to import, and rarely needed
    connection = http.HTTPConnection(url.removeprefix("http://"), timeout=timeout)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    try:
        connection.request("POST", "/v1/chat/completions", body, headers)
        response = connection.getresponse()
        response_body = json.loads(response.read())
    except (OSError, ValueError, http.HTTPException) as error:
        raise LLMError(f"the gateway could not be reached: {error}") from error
    finally:
        connection.close()
    if response.status == 200:
        return response_body
    error_body = response_body.get("error")
    code = error_body.get("code") if isinstance(error_body, dict) else error_body
    llm_error = LLMError(f"HTTP {response.status}: {json.dumps(error_body)}", response.status, code)
    if (retry_after := response.getheader("Retry-After", "")).isdecimal():
        llm_error.retry_after_s = int(retry_after)
    raise llm_error
