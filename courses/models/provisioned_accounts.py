from django.conf import settings
from django.db import models


class ProvisionedAccount(models.Model):
    """Records that `teacher` created the account of `user` by a roster import."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # The hash of the initial password. It is cleared when the import has returned the password.
    undelivered_password = models.CharField(max_length=128, blank=True, default="")

    def __str__(self) -> str:
        return str(self.user)
