import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from .problem import Problem


class StatementImage(models.Model):
    """An image in a statement or a question. It is visible to whoever can view `problem`."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="statement_images")
    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    file = models.FileField()
    content_type = models.CharField(max_length=20)

    class Meta:
        verbose_name = _("statement image")
        verbose_name_plural = _("statement images")

    def __str__(self) -> str:
        return f"Image {self.uuid}"

    def get_absolute_url(self) -> str:
        return reverse("statement-image", args=[self.uuid])
