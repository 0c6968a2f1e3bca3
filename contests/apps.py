from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ContestsConfig(AppConfig):
    name = "contests"
    verbose_name = _("Activities")

    def ready(self) -> None:
        import_module("contests.receivers")
        # These define batch jobs, which a worker must be able to resume by name.
        for module in ("activities", "enrollments", "scheduling", "shared_attempts"):
            import_module(f"contests.services.{module}")
