"""The body and the codes of API error responses."""

from typing import Any

from rest_framework.exceptions import APIException

from common.logging import current_request_id

# By HTTP status. Every other 4xx status has the code VALIDATION_ERROR.
ERROR_CODES = {
    401: "UNAUTHORIZED",
    403: "FORBIDDEN",
    404: "NOT_FOUND",
    409: "CONFLICT_ERROR",
    429: "RATE_LIMITED",
}


class ConflictError(APIException):
    status_code = 409


def get_error_code(status: int) -> str:
    return ERROR_CODES.get(status, "VALIDATION_ERROR")


def build_error_body(code: str, message: str, **extra_fields: Any) -> dict[str, Any]:
    return {"error": message, "code": code, "request_id": current_request_id.get(), **extra_fields}
