from .hosts import JudgeHost
from .judgements import Judgement
from .llm_calls import LlmCall
from .querysets import SubmissionQuerySet
from .rejudges import Rejudge
from .statistics import ProblemStats, Solve, UserStats
from .submissions import IS_NORMAL, Submission
from .verifications import Verification

__all__ = [
    "IS_NORMAL",
    "JudgeHost",
    "Judgement",
    "LlmCall",
    "ProblemStats",
    "Rejudge",
    "Solve",
    "Submission",
    "SubmissionQuerySet",
    "UserStats",
    "Verification",
]
