from django.db import models
from django.utils.translation import gettext_lazy as _

from problems.models import Problem, ProblemVersion


class Verification(models.Model):
    """The latest run of a problem's validators and reference solutions on its tests."""

    class State(models.TextChoices):
        RUNNING = "running", _("Verification in progress")
        PASSED = "passed", _("Verified")
        FAILED = "failed", _("Verification failed")

    problem = models.OneToOneField(Problem, models.CASCADE, related_name="verification")
    version = models.ForeignKey(ProblemVersion, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    errors = models.JSONField(default=list)
    # A `TimeLimitCalibration`, if the purpose of the runs is to derive the time limit.
    calibration = models.JSONField(null=True)

    def __str__(self) -> str:
        return self.get_state_display()

    @property
    def is_classic(self) -> bool:
        """A bundle's version has no test plan."""
        return self.version.plan_data is not None
