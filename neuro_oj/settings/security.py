"""Keys, allowed hosts, HTTPS and the Content Security Policy."""

from urllib.parse import urlsplit

from django.utils.csp import CSP

from common.environment import get_env_int, get_env_list, get_env_string, get_env_url

from .keys import load_encryption_key, load_secret_key

SECRET_KEY = load_secret_key()
ENCRYPTION_KEY = load_encryption_key()
OLD_ENCRYPTION_KEYS = get_env_list("NOJ_OLD_ENCRYPTION_KEYS")
SESSION_SERIALIZER = "common.session_serializer.EncryptingSerializer"
METRICS_TOKEN = get_env_string("NOJ_METRICS_TOKEN")
TRUSTED_PROXIES = get_env_list("NOJ_TRUSTED_PROXIES") or ["127.0.0.1", "::1"]

_public_url = urlsplit(get_env_url("NOJ_PUBLIC_URL", "https", "http"))
PUBLIC_HOSTNAME = _public_url.hostname or ""
PUBLIC_URL = f"{_public_url.scheme}://{_public_url.netloc}" if PUBLIC_HOSTNAME else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *get_env_list("NOJ_ALLOWED_HOSTS")]
if PUBLIC_HOSTNAME:
    ALLOWED_HOSTS = [*ALLOWED_HOSTS, PUBLIC_HOSTNAME]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if _public_url.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _public_url.netloc
    SECURE_HSTS_SECONDS = get_env_int("NOJ_HSTS_SECONDS", 365 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.NONE],
    "script-src": [CSP.SELF],
    "style-src": [CSP.SELF],
    # MathML uses style attributes for alignment and color. The sanitizer allows a few properties,
    # and only in MathML. An attribute has no selectors, so it cannot read the page.
    "style-src-attr": [CSP.UNSAFE_INLINE],
    "img-src": [CSP.SELF, "data:", "https:", "http:"],  # a statement may show an external image
    "font-src": [CSP.SELF],
    "connect-src": [CSP.SELF],
    "frame-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
