"""Helpers for the commands that run the engine directly, without the queue."""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from common.encoding import decode_as, decode_text, report_encoding_guesses
from common.environment import DATA_DIR, SANDBOX, ensure_data_directory
from judging.engine.languages import LANGUAGES
from judging.engine.task import ProblemData
from judging.engine.toolchains import LanguageUnavailableError, prepare_language
from judging.sandbox import Sandbox, SandboxError, open_sandbox
from neuro_oj.cli.base import exit_with_error
from neuro_oj.cli.progress import show_progress
from problems.judging_options import JudgingOptions
from problems.packages.reader import Package, convert_package_encoding, read_packages


def open_configured_sandbox() -> Sandbox:
    try:
        return open_sandbox(SANDBOX, private_directories=[DATA_DIR])
    except SandboxError as error:
        exit_with_error(f"Cannot start a sandbox. Run `noj doctor` to diagnose it.\n{error}")


def print_warning(message: str) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def read_source_file(path: Path, encoding: str | None = None) -> str:
    """Detect the encoding if `encoding` is None."""
    try:
        with report_encoding_guesses(print_warning):
            data = path.read_bytes()
            text = decode_as(data, encoding) if encoding else decode_text(data, path.name)
    except (UnicodeError, LookupError, OSError) as error:
        exit_with_error(f"Cannot read {path}: {error}")
    if text is None:
        exit_with_error(f"{path} is not a text file.")
    return text


@contextmanager
def open_packages(source: Path, convert_encoding: str | None = None) -> Iterator[list[Package]]:
    """Extract `source` to a temporary directory and print its warnings, or raise PackageError."""
    with tempfile.TemporaryDirectory() as directory:
        with show_progress(f"Reading {source}"):
            packages = read_packages(source, Path(directory))
        if convert_encoding:
            packages = [convert_package_encoding(package, convert_encoding) for package in packages]
        for warning in packages[0].warnings:
            print_warning(warning)
        yield packages


def build_problem_data(package: Package) -> ProblemData:
    return ProblemData(package.plan, package.get_paths(), ensure_data_directory("cache"))


def build_judging_options(package: Package, **overrides: Any) -> JudgingOptions:
    """Take each option from `overrides` if set, or else from `package`, or else its default."""
    values = {name: value or getattr(package.metadata, name) for name, value in overrides.items()}
    return JudgingOptions(**{name: value for name, value in values.items() if value})


def prepare_languages(sandbox: Sandbox, language_keys: Iterable[str]) -> None:
    for language in map(LANGUAGES.__getitem__, sorted(set(language_keys))):
        try:
            prepare_language(sandbox, language, ensure_data_directory("cache"))
        except LanguageUnavailableError as error:
            exit_with_error(f"{language.label} cannot be judged in {sandbox.name}. {error}")
