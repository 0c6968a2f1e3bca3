from typing import Any

from django.db.models import Count, F, Q, QuerySet

from accounts.models import Viewer
from accounts.selectors.visible_names import build_name_expression
from hacks.models import Hack
from hacks.policies.eligibility import get_input_digests
from hacks.selectors.fingerprints import compute_fingerprint
from problems.models import Problem

MAX_HACKS_PER_VERSION = 100
TOP_HACKER_COUNT = 10


def list_hacks_to_add_as_tests(problem: Problem, hacks: QuerySet[Hack]) -> list[Hack]:
    """Return the successful `hacks` whose input is not yet a test, oldest first."""
    current_hacks = hacks.filter(
        outcome=Hack.Outcome.SUCCESSFUL, fingerprint=compute_fingerprint(problem)
    )
    test_digests, pk_by_digest = get_input_digests(problem.version), {}
    for pk, digest in current_hacks.values_list("pk", "input_digest"):
        if digest not in test_digests:
            pk_by_digest[digest] = pk
    return list(
        Hack.objects.filter(pk__in=sorted(pk_by_digest.values())[:MAX_HACKS_PER_VERSION]).reverse()
    )


def list_top_hackers(hacks: QuerySet[Hack], viewer: Viewer) -> QuerySet[Hack, Any]:
    name = build_name_expression(viewer, "user")
    counts = hacks.exclude(user=F("target__user")).values("user", name=name)
    counts = counts.annotate(
        successful_count=Count("pk", filter=Q(outcome=Hack.Outcome.SUCCESSFUL)),
        unsuccessful_count=Count("pk", filter=Q(outcome=Hack.Outcome.UNSUCCESSFUL)),
    )
    return counts.filter(successful_count__gt=0).order_by(
        "-successful_count", "unsuccessful_count", "name"
    )[:TOP_HACKER_COUNT]
