"""Installed apps, middleware and templates."""

from common.environment import ASSETS_DIR, env

from .accounts import OIDC_NAME

DEBUG = env.bool("NOJ_DEBUG", False)
ROOT_URLCONF = "neuro_oj.urls"

PROJECT_APPS = [
    "common",
    "accounts",
    "problems",
    "judging",
    "objective",
    "courses",
    "contests",
    "grading",
    "hacks",
    "ratings",
    "discussion",
    "remote",
    "operations",
]
INSTALLED_APPS = [
    *PROJECT_APPS,
    "neuro_oj.apps.SiteAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django_ace",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
    *(["allauth.socialaccount.providers.openid_connect"] if OIDC_NAME else []),
]
MIDDLEWARE = [
    "operations.middleware.request_logging.RequestLoggingMiddleware",
    "neuro_oj.middleware.proxy.ProxyHeaderMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "neuro_oj.middleware.csp.CspOverrideMiddleware",
    "neuro_oj.middleware.locale.LocaleMiddleware",
    "neuro_oj.middleware.outages.OutageMiddleware",
    "neuro_oj.middleware.time_zone.TimeZoneMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "common.encryption.DecryptionErrorMiddleware",
    "neuro_oj.middleware.body_limits.BodyLimitMiddleware",
    "operations.middleware.audit.AuditMiddleware",
    "contests.middleware.ExamLockdownMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.context_processors.get_account_context",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "accounts.templatetags.visible_names",
                "common.templatetags.formatting",
                "common.templatetags.languages",
                "common.templatetags.stored_text",
            ],
        },
    },
    {
        # Renders the `*.jinja` templates, through `common.jinja.render_fragment`.
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {"environment": "common.jinja.build_environment"},
    },
]
