from importlib import import_module

from django.apps import AppConfig


class JudgingConfig(AppConfig):
    name = "judging"

    def ready(self) -> None:
        # These imports connect the signal receivers and register the batch jobs.
        for module_name in ("receivers", "services.rejudges"):
            import_module(f"judging.{module_name}")
