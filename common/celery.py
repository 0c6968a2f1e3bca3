"""The Celery application, configured by the `CELERY` setting."""

from celery import Celery
from django.conf import settings

app = Celery("neuro_oj")
app.add_defaults(lambda: settings.CELERY)
