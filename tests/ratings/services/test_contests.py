import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from ratings.models import RatedContest
from ratings.services.contests import set_rated
from tests.factories.contests import create_activity


def test_set_rated_requires_admin(make_contest, setter):
    with pytest.raises(PermissionDenied):
        set_rated(make_contest(), True, author=setter)
    assert not RatedContest.objects.exists()


def test_set_rated_requires_public_contest_with_scoreboard(
    make_contest, course, setter, admin, problem
):
    course_contest = create_activity("contest", course, [problem], author=setter)
    for activity in (course_contest, make_contest(has_scoreboard=False)):
        with pytest.raises(ValidationError):
            set_rated(activity, True, author=admin)
    assert not RatedContest.objects.exists()
