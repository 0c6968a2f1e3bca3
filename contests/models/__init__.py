from contests.models.activities import Activity, ActivityQuerySet
from contests.models.activity_problems import ActivityProblem, ActivityProblemQuerySet
from contests.models.activity_submissions import ActivitySubmission, ActivitySubmissionQuerySet
from contests.models.clarifications import Clarification
from contests.models.drafts import Draft, DraftRevision
from contests.models.late_work import LateWork, LateWorkQuerySet
from contests.models.overrides import GradeOverride
from contests.models.participations import Participation, ParticipationQuerySet
from contests.models.results import ProblemScore, Standing
from contests.models.shared_attempts import SharedAttempt, get_activity_attempts

__all__ = [
    "Activity",
    "ActivityProblem",
    "ActivityProblemQuerySet",
    "ActivityQuerySet",
    "ActivitySubmission",
    "ActivitySubmissionQuerySet",
    "Clarification",
    "Draft",
    "DraftRevision",
    "GradeOverride",
    "LateWork",
    "LateWorkQuerySet",
    "Participation",
    "ParticipationQuerySet",
    "ProblemScore",
    "SharedAttempt",
    "Standing",
    "get_activity_attempts",
]
