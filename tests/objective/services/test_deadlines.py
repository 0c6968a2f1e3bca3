from datetime import timedelta

from django.utils import timezone

from objective.models import Attempt
from objective.services.deadlines import update_attempt_deadlines
from objective.services.versions import get_or_create_current_version


def test_update_attempt_deadlines_reopens_only_last_attempt(student, paper):
    now = timezone.now()
    fields = {
        "user": student,
        "paper": paper,
        "version": get_or_create_current_version(paper),
        "choices": [],
        "contest_id": "exam",
        "submitted_at": now,
        "is_auto_submitted": True,
    }
    _, last_attempt = (Attempt.objects.create(**fields) for _ in range(2))
    update_attempt_deadlines("exam", [student.pk], now + timedelta(hours=1))
    assert list(Attempt.objects.filter(submitted_at=None)) == [last_attempt]
