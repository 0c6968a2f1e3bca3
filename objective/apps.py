from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ObjectiveConfig(AppConfig):
    name = "objective"
    verbose_name = _("Objective papers")

    def ready(self) -> None:
        import_module("objective.services.scores")  # registers a batch job
