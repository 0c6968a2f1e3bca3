from .evaluation import EvaluationSettings
from .language_settings import LanguageSettings
from .number_counter import NumberCounter
from .problem import Problem, ProblemTag, Tag
from .querysets import ProblemQuerySet
from .site_settings import AllowedImage, BundleLimits, LlmSettings
from .statement_image import StatementImage
from .version import FilePack, ProblemVersion, StoredFile

__all__ = [
    "AllowedImage",
    "BundleLimits",
    "EvaluationSettings",
    "FilePack",
    "LanguageSettings",
    "LlmSettings",
    "NumberCounter",
    "Problem",
    "ProblemQuerySet",
    "ProblemTag",
    "ProblemVersion",
    "StatementImage",
    "StoredFile",
    "Tag",
]
