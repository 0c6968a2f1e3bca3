"""The API calls every activity a contest, and a participation an entry."""

from collections.abc import Iterable
from typing import Any

from rest_framework import serializers

from contests.models import Activity, ActivityProblem, Participation
from contests.scoring import ProblemResult
from contests.selectors.scoreboards import ProblemSummary, Scoreboard, ScoreboardRow
from judging.selectors.languages import get_available_language_keys


class ListedContestSerializer(serializers.ModelSerializer[Activity]):
    id = serializers.UUIDField(source="uuid")
    rule = serializers.ChoiceField(Activity.SCORING_RULE_CHOICES, source="scoring_rule")
    is_frozen = serializers.BooleanField()
    is_settled = serializers.BooleanField(source="is_finalized", read_only=True)
    allowed_languages = serializers.ListField(
        child=serializers.CharField(), help_text="An empty list allows all languages."
    )

    class Meta:
        model = Activity
        fields = (
            *("id", "kind", "title", "rule", "starts_at", "ends_at", "duration_minutes"),
            *("freeze_at", "is_frozen", "is_settled", "allowed_languages", "default_language"),
        )


class ParticipationSerializer(serializers.ModelSerializer[Participation]):
    class Meta:
        model = Participation
        fields = ("opens_at", "due_at", "closes_at", "is_virtual")


class ContestProblemSerializer(serializers.ModelSerializer[ActivityProblem]):
    id = serializers.UUIDField(source="problem.uuid")
    title = serializers.CharField(source="problem.title")
    is_objective = serializers.BooleanField(source="problem.is_paper")
    languages = serializers.SerializerMethodField(
        help_text="The languages that can be submitted now."
    )

    class Meta:
        model = ActivityProblem
        fields = ("label", "id", "title", "is_objective", "points", "languages")

    def get_languages(self, activity_problem: ActivityProblem) -> list[str]:
        keys = get_available_language_keys(activity_problem.problem)
        return list(filter(activity_problem.activity.allows_language, keys))


class ContestSerializer(serializers.Serializer[Any]):
    contest = ListedContestSerializer()
    entry = ParticipationSerializer(
        allow_null=True, help_text="Your own schedule, if you are a participant."
    )
    problems = ContestProblemSerializer(
        many=True, help_text="Empty until you can see the problems."
    )


class EnterSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(default="", allow_blank=True, max_length=60)
    start = serializers.BooleanField(default=False)
    virtual = serializers.BooleanField(default=False)


class ScoreboardCellSerializer(serializers.Serializer[Any]):
    points = serializers.IntegerField(help_text="In hundredths of a point.")
    tries = serializers.IntegerField()
    pending = serializers.IntegerField(help_text="Not judged yet, or hidden by the freeze.")
    solved_ms = serializers.IntegerField(
        allow_null=True, help_text="Since the participant's start."
    )
    is_first = serializers.BooleanField()


class ScoreboardRowSerializer(serializers.Serializer[Any]):
    place = serializers.IntegerField()
    username = serializers.CharField(help_text="The public name, or `Anonymous` without one.")
    solved = serializers.IntegerField()
    penalty = serializers.IntegerField(help_text="In minutes.")
    points = serializers.IntegerField(help_text="In hundredths of a point.")
    problems = serializers.DictField(
        child=ScoreboardCellSerializer(), help_text="Keyed by problem label."
    )


def serialize_scoreboard_rows(
    scoreboard: Scoreboard, rows: Iterable[ScoreboardRow]
) -> list[dict[str, Any]]:
    """Build the shape of `ScoreboardRowSerializer` directly, which is faster for many cells."""
    summaries = scoreboard.get_problem_summaries()
    serialized_rows = []
    for row in rows:
        cells = {
            label: _serialize_cell(result, summaries[pk])
            for pk, label in scoreboard.activity_problems
            if (result := row.results.get(pk))
        }
        serialized_rows.append(
            {
                "place": row.rank,
                "username": row.name_for_staff or row.public_name or "Anonymous",
                "solved": sum(cell["solved_ms"] is not None for cell in cells.values()),
                "penalty": row.totals.penalty,
                "points": row.totals.points,
                "problems": cells,
            }
        )
    return serialized_rows


def _serialize_cell(result: ProblemResult, summary: ProblemSummary) -> dict[str, Any]:
    return {
        "points": result.points,
        "tries": result.attempt_count,
        "pending": result.pending_count,
        "solved_ms": result.solved_ms,
        "is_first": result.solved_ms is not None and result.solved_ms == summary.first_solved_ms,
    }
