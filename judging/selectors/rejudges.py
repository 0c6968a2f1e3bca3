from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from accounts.models import User
from judging.engine.verdicts import Verdict
from judging.models import Judgement, Rejudge
from judging.selectors.judgements import list_base_candidates
from problems.models import ProblemVersion
from problems.selectors.snapshots import is_judging_equivalent


@dataclass(frozen=True)
class RejudgeProgress:
    total_count: int
    done_count: int
    internal_error_count: int
    outdated_count: int  # judged with tests or limits that have changed since
    applied_count: int

    @property
    def is_complete(self) -> bool:
        return self.done_count == self.total_count


def list_visible_rejudges(user: User) -> QuerySet[Rejudge]:
    return Rejudge.objects.all() if user.is_superuser else Rejudge.objects.filter(author=user)


def get_rejudge_progress(rejudge: Rejudge) -> RejudgeProgress:
    judgements = rejudge.judgements.all()
    is_outdated = Q(version__in=_list_outdated_version_ids(judgements), replaced_judgement=None)
    counts = judgements.aggregate(
        total_count=Count("pk"),
        done_count=Count("pk", filter=Q(state=Judgement.State.DONE)),
        internal_error_count=Count("pk", filter=Q(verdict=Verdict.IE)),
        outdated_count=Count("pk", filter=is_outdated),
        applied_count=Count("replaced_judgement"),
    )
    return RejudgeProgress(**counts)


def list_rejudge_changes(rejudge: Rejudge) -> QuerySet[Any]:
    """Return the judgements that change a result.

    Each is annotated with `old_verdict`, `old_score`, `new_verdict` and `new_score`.
    """
    judgements = rejudge.judgements.all()
    if rejudge.state in (Rejudge.State.APPLYING, Rejudge.State.APPLIED):
        old_lookup = "replaced_judgement"
        judgements = judgements.filter(replaced_judgement__isnull=False)
    else:
        old_lookup = "submission__judgement"
        judgements = filter_applicable_judgements(judgements)
    compared = judgements.annotate(
        old_verdict=F(f"{old_lookup}__verdict"),
        old_score=Coalesce(f"{old_lookup}__score", 0),
        new_verdict=Coalesce("amendment__verdict", "verdict"),
        new_score=Coalesce("amendment__score", "score", 0),
    )
    return compared.exclude(new_verdict=F("old_verdict"), new_score=F("old_score"))


def filter_applicable_judgements(judgements: QuerySet[Judgement]) -> QuerySet[Judgement]:
    """Return the `judgements` that applying a rejudge may make current.

    A judgement is excluded if it is unfinished, has the verdict IE, used tests or limits that have
    since changed, or is not newer than the submission's last applied judgement.
    """
    decided = judgements.exclude(verdict__in=["", Verdict.IE])
    up_to_date = decided.exclude(version__in=_list_outdated_version_ids(judgements))
    newer = list_base_candidates(OuterRef("submission")).filter(pk__gte=OuterRef("pk"))
    return up_to_date.filter(~Exists(newer))


def _list_outdated_version_ids(judgements: QuerySet[Judgement]) -> list[int]:
    """Return the versions that `judgements` used whose tests or limits have changed since."""
    used = ProblemVersion.objects.filter(pk__in=judgements.values("version"))
    replaced = used.exclude(problem__version=F("pk")).select_related("problem__version")
    return [
        version.pk
        for version in replaced.defer("file_rows", "plan_data")
        if not (version.problem.version and is_judging_equivalent(version, version.problem.version))
    ]
