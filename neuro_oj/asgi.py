"""The entry point for an ASGI server. `noj serve` and `noj web` build the same application."""

import os

import django
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "neuro_oj.settings")
django.setup(set_prefix=False)

# `neuro_oj.server.application` imports models, so it can be loaded only after `django.setup`.
application = import_string("neuro_oj.server.application.SiteApplication")()
