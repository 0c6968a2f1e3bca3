"""Errors and warnings about an uploaded file, collected so that all are reported at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from common.i18n import gettext as _

MAX_LISTED_NAMES = 5


@dataclass(frozen=True)
class Diagnostic:
    """One error and its location."""

    file: str  # empty if the error concerns the whole upload
    field: str  # such as "testcases[2].out"; empty if the error concerns the whole file
    message: str

    @property
    def location(self) -> str:
        return ": ".join(part for part in (self.file, self.field) if part)

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


@dataclass(frozen=True)
class LimitDiagnostic(Diagnostic):
    """`value` exceeds `limit`, a maximum that the site's administrator has configured."""

    value: int
    limit: int


class PackageError(Exception):
    """An uploaded package is invalid. `diagnostics` has every error that was found."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = diagnostics

    @classmethod
    def from_message(cls, message: str, *, file: str = "", field: str = "") -> Self:
        """Build an error with one diagnostic. Without `file`, it concerns the whole upload."""
        return cls(Diagnostic(file, field, message))


class Diagnostics:
    def __init__(self) -> None:
        # Dictionaries serve as ordered sets: many tests can report the same invalid file.
        self._errors: dict[Diagnostic, None] = {}
        self._warnings: dict[str, None] = {}

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(self._errors)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._warnings)

    @property
    def has_errors(self) -> bool:
        return bool(self._errors)

    def add_error(self, file: str, field: str, message: str) -> None:
        self._errors[Diagnostic(*map(escape_unprintable, (file, field, message)))] = None

    def add_warning(self, message: str) -> None:
        self._warnings[escape_unprintable(message)] = None

    def raise_if_errors(self) -> None:
        if self._errors:
            raise PackageError(*self._errors)

    @contextmanager
    def collect_errors(self) -> Iterator[None]:
        """Catch a `PackageError` from the block and record its diagnostics."""
        try:
            yield
        except PackageError as error:
            for diagnostic in error.diagnostics:
                self.add_error(diagnostic.file, diagnostic.field, diagnostic.message)


def escape_unprintable(text: str) -> str:
    """Escape control characters and lone surrogates, which terminals and databases mishandle."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def format_names(names: Sequence[str]) -> str:
    """Join the first `MAX_LISTED_NAMES` of `names`, followed by the number of omitted ones."""
    listed_names = escape_unprintable(", ".join(names[:MAX_LISTED_NAMES]))
    omitted_count = len(names) - MAX_LISTED_NAMES
    if omitted_count <= 0:
        return listed_names
    return _("%(names)s and %(count)s more", names=listed_names, count=f"{omitted_count:,}")
