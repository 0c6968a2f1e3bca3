"""Sends authenticated requests to Neuro OJ's API. Every failure is a `RemoteJudgeError`."""

import json
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import pydantic
import requests
from django.utils.translation import gettext as _

from common.diagnostics import escape_unprintable
from remote.exceptions import (
    RemoteAuthenticationError,
    RemoteNotFoundError,
    RemoteRateLimitError,
    RemoteRejectionError,
    RemoteUnavailableError,
)

from .interface import RemoteAccount
from .neuro_responses import Session

CONNECT_TIMEOUT_S = 5
RESPONSE_TIMEOUT_S = 40  # longer than neuro_oj's long poll, which takes up to 25 s
MAX_RESPONSE_MB = 8
DEFAULT_RETRY_AFTER_S = 10


class NeuroSession:
    def __init__(self, account: RemoteAccount) -> None:
        self._account = account

    def sign_in(self) -> None:
        account = self._account
        account.token = ""
        credentials = {"login": account.username, "password": account.password}
        try:
            account.token = self._send_request(
                Session, "POST", "auth/login", json=credentials
            ).token
        except RemoteNotFoundError as error:
            raise RemoteUnavailableError(_("There is no judge API at this URL.")) from error
        except RemoteRejectionError as error:
            raise RemoteAuthenticationError(str(error)) from error

    def request[T](self, schema: type[T], method: str, path: str, **kwargs: Any) -> T:
        """Return the response's `data` as `schema`. Sign in if the token is missing or expired."""
        if self._account.token:
            with suppress(RemoteAuthenticationError):
                return self._send_request(schema, method, path, **kwargs)
        self.sign_in()
        return self._send_request(schema, method, path, **kwargs)

    def _send_request[T](self, schema: type[T], method: str, path: str, **kwargs: Any) -> T:
        token = self._account.token
        try:
            with requests.request(
                method,
                f"{self._account.base_url.rstrip('/')}/api/v1/{path}",
                headers={"Authorization": f"Bearer {token}"} if token else {},
                timeout=(CONNECT_TIMEOUT_S, RESPONSE_TIMEOUT_S),
                allow_redirects=False,  # the password must go only to the configured URL
                stream=True,
                **kwargs,
            ) as response:
                body = _read_json_body(response)
        except requests.Timeout as error:
            raise RemoteUnavailableError(_("The request timed out.")) from error
        except requests.exceptions.SSLError as error:
            raise RemoteUnavailableError(_("The TLS certificate is not trusted.")) from error
        except (requests.RequestException, ValueError) as error:  # ValueError: a malformed host
            raise RemoteUnavailableError(_("The remote judge cannot be reached.")) from error
        _raise_for_status(response, body)
        try:
            return pydantic.TypeAdapter(schema).validate_python(body.get("data"))
        except pydantic.ValidationError as error:
            location = ".".join(map(str, ("data", *error.errors()[0]["loc"])))
            message = _("The response has an invalid value at %(location)s.")
            raise RemoteUnavailableError(message % {"location": location}) from error


def _read_json_body(response: requests.Response) -> dict[str, Any]:
    """Return an empty dictionary if the body is not a JSON object."""
    content, deadline = bytearray(), time.monotonic() + RESPONSE_TIMEOUT_S
    for chunk in response.iter_content(4096):
        content += chunk
        if time.monotonic() > deadline:
            raise requests.Timeout
        if len(content) > MAX_RESPONSE_MB * 2**20:
            message = _("The response is larger than %(size)d MB.")
            raise RemoteRejectionError(message % {"size": MAX_RESPONSE_MB})
    with suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(content), dict):
            return body
    return {}


def _raise_for_status(response: requests.Response, body: dict[str, Any]) -> None:
    if (status := response.status_code) < HTTPStatus.MULTIPLE_CHOICES:
        return
    detail = escape_unprintable(str(body.get("error", "")))[:300]
    template = _("The remote judge responded with HTTP %(status)d. %(detail)s")
    message = (template % {"status": status, "detail": detail}).strip()
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        retry_after = str(body.get("retry_after") or response.headers.get("Retry-After"))
        retry_after_s = int(retry_after[:9]) if retry_after.isdecimal() else DEFAULT_RETRY_AFTER_S
        raise RemoteRateLimitError(message, retry_after_s)
    # A response without the API's `error` key comes from a proxy, whose backend may be down.
    if "error" not in body or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise RemoteUnavailableError(message)
    if status == HTTPStatus.UNAUTHORIZED:
        raise RemoteAuthenticationError(message)
    raise (RemoteNotFoundError if status == HTTPStatus.NOT_FOUND else RemoteRejectionError)(message)
