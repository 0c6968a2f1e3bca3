from importlib import import_module

from django.apps import AppConfig
from django.utils import translation


class ProblemsConfig(AppConfig):
    name = "problems"
    verbose_name = translation.gettext_lazy("Problems")

    def ready(self) -> None:
        # These imports register the receivers and the batch jobs.
        for module_name in ("receivers", "services.deletion", "services.tags"):
            import_module(f"problems.{module_name}")
