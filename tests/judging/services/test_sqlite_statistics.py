import pytest
from django.db import connection

from judging.models import Submission


@pytest.mark.django_db
def test_verdict_list_is_read_from_partial_index():
    queryset = Submission.objects.filter(verdict="AC").values("pk")
    assert "'normal'" in str(queryset.query)
    if connection.vendor == "sqlite":
        assert "submissions_of_verdict" in queryset.explain()
