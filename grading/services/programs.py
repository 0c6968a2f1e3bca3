"""Loads the source files of a code or zip submission for the similarity check."""

from grading.models import ArchiveSources
from grading.similarity.archives import extract_sources
from grading.similarity.matching import Program, SourceFile
from judging.engine.languages import LANGUAGES
from judging.models import Submission
from problems.packages.languages import detect_language


def load_program(submission: Submission) -> Program:
    if not submission.artifact:
        source = SourceFile(submission.code, _is_python(submission.language))
        return Program(submission.user_id, [source])
    archive = _load_archive_sources(submission)
    sources = [
        SourceFile(code, _is_python(detect_language(name)), name) for name, code in archive.files
    ]
    return Program(submission.user_id, sources, archive.skipped_count)


def _is_python(language: str | None) -> bool:
    return language in LANGUAGES and LANGUAGES[language].source_name.endswith(".py")


def _load_archive_sources(submission: Submission) -> ArchiveSources:
    if cached := ArchiveSources.objects.filter(submission=submission).first():
        return cached
    with submission.artifact.open() as file:
        sources = ArchiveSources(submission=submission, **extract_sources(file)._asdict())
    ArchiveSources.objects.bulk_create([sources], ignore_conflicts=True)
    return sources
