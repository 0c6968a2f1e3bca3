from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from common.admin.read_only import ReadOnlyAdmin
from judging.models import JudgeHost


@admin.register(JudgeHost)
class JudgeHostAdmin(ReadOnlyAdmin):
    list_display = ("name", "pid", "sandbox", "slot_count", "format_languages", "last_seen_at")

    @admin.display(description=_("languages"))
    def format_languages(self, host: JudgeHost) -> str:
        return ", ".join(sorted(host.languages))
