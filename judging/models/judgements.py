from django.db import models
from django.utils.translation import gettext_lazy as _

from judging.engine.results import CaseResult
from judging.engine.verdicts import SUBMISSION_VERDICTS, Verdict
from judging.results import CASE_RESULTS_ADAPTER
from problems.messages.fields import MessageField
from problems.models import ProblemVersion

from .submissions import Submission


def get_status_label(verdict: str, state: str = "") -> str:
    """Return the label of `verdict`, or of `state` if there is no verdict yet."""
    return str(Verdict(verdict).label if verdict else Judgement.State(state).label)


class Judgement(models.Model):
    """One judging of a submission. Until it is done, it is also a queue entry."""

    class State(models.TextChoices):
        PENDING = "pending", _("Pending")
        PENDING_REJUDGE = "pending_rejudge", _("Pending rejudge")
        COMPILING = "compiling", _("Compiling")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")

    class Priority(models.IntegerChoices):
        """A lower value is claimed first."""

        LIVE = 0  # submissions and test runs
        VERIFICATION = 1  # and hack steps
        REJUDGE = 2

    PENDING_STATES = (State.PENDING, State.PENDING_REJUDGE)
    LARGE_FIELDS = ("compile_log", "case_rows", "public_details", "details", "evaluator_log")

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="judgements")
    version = models.ForeignKey(ProblemVersion, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=15, choices=State, default=State.PENDING)
    revision = models.PositiveIntegerField(default=0)  # incremented by each visible change

    rejudge = models.ForeignKey("Rejudge", models.SET_NULL, null=True, related_name="judgements")
    # The judgement that was current when this judgement's rejudge was applied.
    replaced_judgement = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # A judgement that extends this result with a successful hack as an extra test. If set, the
    # amendment is the submission's current judgement in place of this row.
    amendment = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.LIVE)
    queue_order_at = models.DateTimeField()  # the sort key within a priority
    # In the past while pending, the lease's expiry while claimed, and null when done.
    claimable_at = models.DateTimeField(null=True, db_index=True)
    attempt = models.PositiveIntegerField(default=0)  # the fencing token
    failure_count = models.PositiveIntegerField(default=0)  # attempts that crashed or raised
    started_at = models.DateTimeField(null=True)
    # Set only if the result is hidden from its author, who is told that it compiled.
    compiled_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    verdict = models.CharField(
        max_length=3,
        blank=True,
        choices=[(verdict.value, verdict.label) for verdict in SUBMISSION_VERDICTS],
    )
    has_error = models.BooleanField(default=False)  # an IE, or a script that gave no result
    # In hundredths of a point. A bundle's script sets the scale.
    score = models.PositiveIntegerField(null=True)
    credit = models.PositiveIntegerField(default=0)  # in hundredths of a percent
    time_ms = models.PositiveIntegerField(null=True)
    memory_kb = models.PositiveIntegerField(null=True)
    case_count = models.PositiveIntegerField(default=0)
    internal_error = models.TextField(blank=True)  # the cause of an IE, for the problem's editors
    note = MessageField(blank=True)
    compile_log = MessageField(blank=True)
    public_details = models.JSONField(null=True)  # the part of `details` that a student may see
    subtask_rows = models.JSONField(default=list)  # each has `name`, `points` and `earned`
    # The fields below contain hidden test data. Show them only through
    # `policies.get_visible_result`.
    case_rows = models.JSONField(default=list)
    details = models.JSONField(null=True)  # from a bundle's script, instead of `case_rows`
    evaluator_log = models.TextField(blank=True)

    class Meta:
        verbose_name = _("judgement")
        verbose_name_plural = _("judgements")
        indexes = (
            models.Index(
                fields=["priority", "queue_order_at", "id"],
                condition=models.Q(claimable_at__isnull=False),
                name="queue",
            ),
            models.Index(fields=["id"], condition=models.Q(verdict="IE"), name="internal_errors"),
        )

    def __str__(self) -> str:
        return get_status_label(self.verdict, self.state)

    @property
    def cases(self) -> list[CaseResult]:
        return CASE_RESULTS_ADAPTER.validate_python(self.case_rows)

    @property
    def is_rejudge(self) -> bool:
        return self.priority == self.Priority.REJUDGE

    @property
    def is_done(self) -> bool:
        return self.state == self.State.DONE

    @property
    def status(self) -> str:
        """The API's `status`, which is coarser than `state`."""
        if self.is_done:
            return "error" if self.has_error else "finished"
        return "pending" if self.state in self.PENDING_STATES else "judging"

    @property
    def verdict_description(self) -> str:
        return Verdict(self.verdict).explanation if self.verdict else ""
