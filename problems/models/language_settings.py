from django.db import models
from django.utils.translation import gettext_lazy as _


class LanguageSettings(models.Model):
    """The programming languages of a problem or an activity, as keys such as `python3`."""

    allowed_languages = models.JSONField(_("allowed languages"), default=list, blank=True)
    default_language = models.CharField(
        _("default language"), max_length=20, default="", blank=True
    )

    class Meta:
        abstract = True

    def allows_language(self, key: str) -> bool:
        """Return whether `key` is in `allowed_languages`. An empty list allows every language."""
        return not self.allowed_languages or key in self.allowed_languages
