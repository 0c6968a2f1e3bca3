"""Exceptions to the `SECURE_CSP` setting. Django's middleware keeps a header that is set here."""

from django.conf import settings
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.utils.csp import CSP, build_policy

from common.types import View

DOWNLOAD_POLICY = "default-src 'none'; sandbox"


class CspOverrideMiddleware:
    """Sandboxes downloads of any type, and keeps them out of shared caches."""

    def __init__(self, get_response: View) -> None:
        self._get_response = get_response
        # Browsers apply `form-action` to redirects too, and an OIDC provider may use several hosts.
        self._oidc_policy = build_policy(settings.SECURE_CSP | {"form-action": ["*"]})

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._get_response(request)
        if isinstance(response, FileResponse) or "Content-Disposition" in response:
            response.setdefault(CSP.HEADER_ENFORCE.value, DOWNLOAD_POLICY)
            response.setdefault("Cache-Control", "private, no-cache")
        elif settings.OIDC_NAME and request.path.startswith("/accounts/"):
            response.setdefault(CSP.HEADER_ENFORCE.value, self._oidc_policy)
        return response
