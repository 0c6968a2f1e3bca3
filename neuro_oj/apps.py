from importlib import import_module

from django.contrib.admin.apps import AdminConfig


class SiteAdminConfig(AdminConfig):
    default_site = "neuro_oj.admin_site.AdminSite"

    def ready(self) -> None:
        super().ready()
        import_module("neuro_oj.admin")  # not an installed app, so autodiscovery skips it
