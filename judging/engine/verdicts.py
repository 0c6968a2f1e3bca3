"""Verdicts, with their labels and explanations."""

from enum import StrEnum

from common.i18n import gettext, gettext_noop


class Verdict(StrEnum):
    AC = "AC"
    PAC = "PAC"
    WA = "WA"
    PE = "PE"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    IE = "IE"
    SC = "SC"  # short-circuited: a skipped test, never a whole submission

    @property
    def is_passing(self) -> bool:
        return self in (Verdict.AC, Verdict.PAC)

    @property
    def label(self) -> str:
        return gettext(_LABELS_AND_EXPLANATIONS[self][0])

    @property
    def explanation(self) -> str:
        return gettext(_LABELS_AND_EXPLANATIONS[self][1])


_LABELS_AND_EXPLANATIONS = {
    Verdict.AC: (
        gettext_noop("Accepted"),
        gettext_noop("Your program gave the correct answer within the limits."),
    ),
    Verdict.PAC: (
        gettext_noop("Partially accepted"),
        gettext_noop("Your output is valid, but earned only part of the points."),
    ),
    Verdict.WA: (
        gettext_noop("Wrong answer"),
        gettext_noop("Your program finished, but its output is incorrect."),
    ),
    Verdict.PE: (
        gettext_noop("Presentation error"),
        gettext_noop(
            "The content is correct, but this problem is strict about spacing or line breaks."
        ),
    ),
    Verdict.TLE: (
        gettext_noop("Time limit exceeded"),
        gettext_noop("Your program ran longer than the time limit."),
    ),
    Verdict.MLE: (
        gettext_noop("Memory limit exceeded"),
        gettext_noop("Your program needed more memory than the memory limit."),
    ),
    Verdict.OLE: (
        gettext_noop("Output limit exceeded"),
        gettext_noop("Your program wrote too much output. Check for an infinite loop."),
    ),
    Verdict.RE: (
        gettext_noop("Runtime error"),
        gettext_noop("Your program crashed or exited with a nonzero exit code."),
    ),
    Verdict.CE: (
        gettext_noop("Compile error"),
        gettext_noop("Your program did not compile, so no test was run."),
    ),
    Verdict.IE: (
        gettext_noop("Internal error"),
        gettext_noop("The judge failed. This is not your fault and does not count against you."),
    ),
    Verdict.SC: (
        gettext_noop("Skipped"),
        gettext_noop("An earlier test failed, so this test could not earn any points."),
    ),
}

SUBMISSION_VERDICTS = [verdict for verdict in Verdict if verdict != Verdict.SC]

# A test's `status` in the API and in the results of evaluator scripts.
STATUS_BY_VERDICT = {
    Verdict.AC: "Accepted",
    Verdict.PAC: "PartiallyAccepted",
    Verdict.WA: "WrongAnswer",
    Verdict.PE: "PresentationError",
    Verdict.TLE: "TimeLimitExceeded",
    Verdict.MLE: "MemoryLimitExceeded",
    Verdict.OLE: "OutputLimitExceeded",
    Verdict.RE: "RuntimeError",
    Verdict.SC: "Skipped",
}
VERDICT_BY_STATUS = {status: verdict for verdict, status in STATUS_BY_VERDICT.items()}
