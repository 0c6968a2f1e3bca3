from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Now

HACKED_NOTE = "Hacked: it passed the problem's tests, but fails on an input sent by a solver."
REJUDGE_PRIORITY = 2


def link_amendments(apps: Any, schema_editor: Any) -> None:
    """A hack's judgement used to point to the one that it replaced. Now that one points to it."""
    judgements = apps.get_model("judging", "Judgement").objects
    hacked = judgements.filter(replaced__isnull=False, note=HACKED_NOTE)
    counting = hacked.filter(submission__judgement=F("pk"))
    for pk, base_id in list(counting.values_list("pk", "replaced")):
        judgements.filter(pk=base_id).update(amendment=pk)
    hacked.update(replaced=None)
    # `replaced` marks a rejudge as applied, and the first data format did not set it.
    unmarked = judgements.filter(
        Q(submission__judgement=F("pk")) | Q(amendment__isnull=False),
        priority=REJUDGE_PRIORITY,
        replaced=None,
    ).exclude(note=HACKED_NOTE)
    original = judgements.filter(submission=OuterRef("submission")).order_by("pk")
    unmarked.update(replaced=Subquery(original.values("pk")[:1]))


def resume_partly_applied(apps: Any, schema_editor: Any) -> None:
    rejudges = apps.get_model("judging", "Rejudge").objects
    interrupted = rejudges.filter(state="open", judgements__replaced__isnull=False)
    for pk in set(interrupted.values_list("pk", flat=True)):
        rejudges.filter(pk=pk).update(state="applying")
        apps.get_model("common", "PendingJob").objects.create(
            name="judging.apply_rejudge",
            arguments={"rejudge_id": pk},
            lease_expires_at=Now(),
        )


class Migration(migrations.Migration):
    dependencies = [("common", "0001_initial"), ("judging", "0009_amendments")]

    operations = [
        migrations.RunPython(link_amendments),
        migrations.RunPython(resume_partly_applied),
    ]
