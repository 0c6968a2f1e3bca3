"""Classifies the error responses of OpenAI-compatible providers."""

import json
import re

INVALID_REQUEST_STATUSES = (400, 413, 422)
MAX_MESSAGE_CHARS = 500
MIN_SECRET_CHARS = 8  # local servers accept keys such as "x", which must not be redacted
MASKED_KEY_SUFFIX_CHARS = 4  # providers quote a key as "sk-ab****wxyz"

UNSUPPORTED = re.compile(r"unsupported|unrecognized|unknown|extra_forbidden|not supported", re.I)
TOKEN_COUNT = re.compile(r"token|context", re.I)
# Matches upper bounds only: a cap that is rejected as too small must still be enforced.
UPPER_BOUND = re.compile(
    r"context|too (long|large|many)|exceed|<=|less than|at most|\brange\b|maximum allowed", re.I
)
# Providers also return 400 for an invalid key or model, which the prompt's author did not cause.
INVALID_PROMPT = re.compile(r"context|length|too (long|large|many)|content|messages", re.I)
UNSUPPORTED_CODE = re.compile(r'"unsupported_(parameter|value)"')


def is_unsupported_parameter(status: int, body: str, parameter: str) -> bool:
    return (
        status in INVALID_REQUEST_STATUSES and parameter in body and bool(UNSUPPORTED.search(body))
    )


def is_token_limit_error(status: int, body: str) -> bool:
    """Return whether the request may exceed the model's context or maximum output length."""
    return status in INVALID_REQUEST_STATUSES and bool(
        TOKEN_COUNT.search(body) and UPPER_BOUND.search(body)
    )


def is_prompt_error(status: int, body: str) -> bool:
    return (
        status in INVALID_REQUEST_STATUSES
        and bool(INVALID_PROMPT.search(body))
        and not UNSUPPORTED_CODE.search(body)
    )


def get_error_message(body: str, api_key: str) -> str:
    """Return the provider's message, with every word that quotes part of `api_key` redacted."""
    words = _extract_message(body).split(maxsplit=MAX_MESSAGE_CHARS)[:MAX_MESSAGE_CHARS]
    fragments = [
        api_key[start : start + MIN_SECRET_CHARS]
        for start in range(len(api_key) - MIN_SECRET_CHARS + 1)
    ]
    if fragments:
        fragments.append(api_key[-MASKED_KEY_SUFFIX_CHARS:])
    redacted = ("[key]" if any(part in word for part in fragments) else word for word in words)
    return " ".join(redacted)[:MAX_MESSAGE_CHARS].encode(errors="replace").decode()


def _extract_message(body: str) -> str:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return body
    match document:
        case (
            {"error": {"message": str(message)}}  # OpenAI
            | [{"error": {"message": str(message)}}]  # Gemini
            | {"error": str(message)}
            | {"message": str(message)}
        ):
            return message
    return body
