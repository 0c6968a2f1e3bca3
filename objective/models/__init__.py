from .attempts import MAX_COMMENT_CHARS, Attempt, AttemptQuerySet, ScoreOverride
from .papers import QUESTION_TYPE_LABELS, Paper, PaperChange, PaperSettings, PaperVersion, Question

__all__ = [
    "MAX_COMMENT_CHARS",
    "QUESTION_TYPE_LABELS",
    "Attempt",
    "AttemptQuerySet",
    "Paper",
    "PaperChange",
    "PaperSettings",
    "PaperVersion",
    "Question",
    "ScoreOverride",
]
