"""Checkers and interactors that are set on the problem, and override the package's own.

An override is kept when the tests are replaced. It is one file, whose name encodes its role,
calling convention and language: `settings/checker.testlib.cpp`.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from common.diagnostics import Diagnostics
from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages.languages import LANGUAGE_BY_EXTENSION, detect_language
from problems.packages.plan import (
    INTERACTOR_CONVENTIONS,
    BuiltinChecker,
    CallingConvention,
    JuryProgram,
    TestPlan,
)

OVERRIDE_DIRECTORY = "settings/"
ROLE_LABELS = {"checker": gettext_noop("checker"), "interactor": gettext_noop("interactor")}
CONVENTIONS_BY_ROLE = {"checker": tuple(CallingConvention), "interactor": INTERACTOR_CONVENTIONS}
OVERRIDE_NAME_PATTERN = re.compile(rf"{OVERRIDE_DIRECTORY}(checker|interactor)\.([a-z]+)(\.[^./]+)")


def build_override_name(role: str, convention: str, file_name: str) -> str:
    extension = PurePosixPath(file_name).suffix.lower() or ".cpp"
    return f"{OVERRIDE_DIRECTORY}{role}.{convention}{extension}"


def get_override_role(name: str) -> str | None:
    """Return "checker" or "interactor", or None if `name` is not an override."""
    return match[1] if (match := OVERRIDE_NAME_PATTERN.fullmatch(name)) else None


def apply_jury_overrides(
    plan: TestPlan, names: Iterable[str], diagnostics: Diagnostics
) -> TestPlan:
    """Return `plan` with the overrides that are among the file `names`."""
    overrides = _find_overrides(names, diagnostics)
    if checker := overrides.get("checker"):
        if plan.checker != BuiltinChecker() or any(case.checker for case in plan.cases):
            message = _("The checker in the problem's settings overrides the package's checker.")
            diagnostics.add_warning(message)
        cases = tuple(replace(case, checker=None) for case in plan.cases)
        plan = replace(plan, checker=checker, cases=cases)
    if interactor := overrides.get("interactor"):
        if plan.interactor:
            diagnostics.add_warning(
                _("The interactor in the problem's settings overrides the package's interactor.")
            )
        if isinstance(plan.checker, BuiltinChecker) and plan.checker != BuiltinChecker():
            message = _(
                "The %(method)s checker is not used, because the interactor gives the verdict.",
                method=plan.checker.method,
            )
            diagnostics.add_warning(message)
        plan = replace(plan, interactor=interactor)
    return plan


def _find_overrides(names: Iterable[str], diagnostics: Diagnostics) -> dict[str, JuryProgram]:
    overrides: dict[str, JuryProgram] = {}
    for match in filter(None, map(OVERRIDE_NAME_PATTERN.fullmatch, sorted(names))):
        name, role, convention, extension = match.group(0, 1, 2, 3)
        if role in overrides:
            message = _(
                "The problem can have only one %(role)s, and it already has %(other)s.",
                role=_(ROLE_LABELS[role]),
                other=overrides[role].files[0],
            )
        elif convention not in CONVENTIONS_BY_ROLE[role]:
            message = _(
                "The type “%(type)s” in the file name is unknown. Use one of: %(choices)s.",
                type=convention,
                choices=", ".join(CONVENTIONS_BY_ROLE[role]),
            )
        elif (language := detect_language(name)) is None:
            message = _(
                "The extension %(extension)s is not supported. Use one of: %(choices)s.",
                extension=extension,
                choices=", ".join(LANGUAGE_BY_EXTENSION),
            )
        else:
            overrides[role] = JuryProgram((name,), language, CallingConvention(convention))
            continue
        diagnostics.add_error(name, "", message)
    return overrides
