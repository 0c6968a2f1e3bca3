"""Which details of a visible hack each user may see."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import Viewer
from common.templatetags.stored_text import translate_stored_text
from hacks.models import Hack
from hacks.policies.access import PracticeHackPolicy
from judging.engine.results import CaseResult

Outcome = Hack.Outcome
EXPLANATIONS = {
    Outcome.PENDING: gettext_lazy("The hack is being judged."),
    Outcome.SUCCESSFUL: gettext_lazy("The solution fails on this input and is no longer accepted."),
    Outcome.UNSUCCESSFUL: gettext_lazy("The solution passes this input."),
    Outcome.LATE: gettext_lazy(
        "The solution fails on this input, but was no longer open to hacks."
    ),
    Outcome.INVALID: gettext_lazy("The input violates the problem's format or constraints."),
    Outcome.GENERATOR_FAILED: gettext_lazy("The generator did not produce an input."),
    Outcome.INTERNAL_ERROR: gettext_lazy(
        "The judge or one of the problem's programs failed. No result was changed."
    ),
    Outcome.ANNULLED: gettext_lazy("The setter or the jury annulled this hack."),
}
LabeledTexts = list[tuple[str, str]]


@dataclass(frozen=True)
class VisibleHack:
    explanation: str
    can_view_input: bool = False
    case_result: CaseResult | None = None  # display its transcript only through the texts below
    comparison_texts: LabeledTexts = field(default_factory=list)
    detail_texts: LabeledTexts = field(default_factory=list)


def get_visible_hack(user: Viewer, hack: Hack) -> VisibleHack:
    explanation = str(EXPLANATIONS[Outcome(hack.outcome)])
    is_setter = PracticeHackPolicy(hack.problem).is_managed_by(user)
    is_decided = hack.outcome in (
        *Hack.TARGET_FAILED_OUTCOMES,
        Outcome.UNSUCCESSFUL,
        Outcome.ANNULLED,
    )
    case = hack.case_result if is_decided or is_setter else None
    if not (is_setter or _can_view_input(user, hack)):
        return VisibleHack(explanation, case_result=case)
    comparison_texts = [(_("Input"), hack.input_excerpt)] if hack.input_digest else []
    detail_texts = [(_("Reason"), translate_stored_text(hack.rejection_reason))]
    # Students must not probe an interactor, and a grader's output may contain a secret.
    test_summary = hack.problem.test_summary
    is_private = test_summary.get("is_interactive") or test_summary.get("header")
    if case and (transcript := case.transcript) and (is_setter or not is_private):
        comparison_texts += [
            (_("Expected output"), transcript.answer or ""),
            (_("Output"), transcript.output),
        ]
        detail_texts += [
            (_("Standard error"), transcript.stderr),
            (_("Message"), transcript.message),
        ]
    if is_setter:
        jury_message = case.transcript.jury_message if case and case.transcript else ""
        detail_texts.append(
            (
                _("Error details (hidden from students)"),
                translate_stored_text(hack.internal_error) or jury_message,
            )
        )
    detail_texts.append((_("Generator"), hack.generator_source))
    detail_texts = [(label, text) for label, text in detail_texts if text]
    return VisibleHack(explanation, True, case, comparison_texts, detail_texts)


def _can_view_input(user: Viewer, hack: Hack) -> bool:
    """The target's author sees the input only after the contest's results are released."""
    if user.pk == hack.user_id or Hack.objects.moderated_by(user).filter(pk=hack.pk).exists():
        return True
    is_unreleased = hack.activity is not None and not hack.activity.is_finalized
    return (
        user.pk == hack.target.user_id
        and hack.outcome in Hack.TARGET_FAILED_OUTCOMES
        and not is_unreleased
    )
