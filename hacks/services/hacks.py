"""Validate and create hacks."""

import hashlib
from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.policies import is_setter
from accounts.selectors.rate_limits import get_retry_after_s
from common.rate_limits import RateLimitError
from hacks.models import MAX_INPUT_BYTES, Hack
from hacks.policies.access import HackPolicy
from hacks.selectors.fingerprints import compute_fingerprint
from hacks.selectors.steps import get_step_language, has_binary_input, list_steps
from hacks.services.files import store_input
from hacks.services.lifecycle import start_hack
from judging.engine.hacks import normalize_test_data
from judging.models import Submission
from judging.selectors.languages import get_available_language_keys
from problems.packages.limits import format_size

MAX_GENERATOR_CHARS = 65_536
MAX_HACKS_PER_MINUTE, MAX_HACKS_PER_DAY, MAX_PENDING_HACKS = 5, 200, 3


def create_input_hack(policy: HackPolicy, user: User, target: Submission, content: bytes) -> Hack:
    hack = _build_hack(policy, user, target)
    validate_input_size(len(content))
    try:
        content = content if has_binary_input(policy.problem) else normalize_test_data(content)
    except UnicodeError as error:
        raise ValidationError(_("The input cannot be decoded. Save it as UTF-8.")) from error
    if not content:
        raise ValidationError(_("The input is empty."))
    validate_input_size(len(content))
    hack.content_digest = hashlib.sha256(content).hexdigest()
    # Check before the slow upload, and again in the transaction.
    _check_duplicates_and_rate_limits(hack)
    vars(hack).update(store_input(content))
    try:
        return _save_and_start_hack(policy, hack)
    except BaseException:
        hack.input.delete(save=False)
        raise


def create_generator_hack(
    policy: HackPolicy, user: User, target: Submission, language: str, code: str
) -> Hack:
    hack = _build_hack(policy, user, target)
    if language not in get_available_language_keys():
        raise ValidationError(_("Choose the generator's language."))
    if len(code) > MAX_GENERATOR_CHARS:
        message = _("The generator exceeds %(count)s characters.")
        raise ValidationError(message % {"count": f"{MAX_GENERATOR_CHARS:,}"})
    hack.generator_language, hack.generator_source = language, code.replace("\r\n", "\n")
    hack.content_digest = hashlib.sha256(
        f"{language}\0{hack.generator_source}".encode()
    ).hexdigest()
    return _save_and_start_hack(policy, hack)


def validate_input_size(size: int) -> None:
    if size > MAX_INPUT_BYTES:
        message = _("The input exceeds the limit of %(size)s.")
        raise ValidationError(message % {"size": format_size(MAX_INPUT_BYTES)})


def _build_hack(policy: HackPolicy, user: User, target: Submission) -> Hack:
    _check_target(policy, user, target)
    hack = Hack(user=user, target=target, problem=policy.problem, activity=policy.activity)
    hack.fingerprint = compute_fingerprint(policy.problem)
    return hack


@transaction.atomic
def _save_and_start_hack(policy: HackPolicy, hack: Hack) -> Hack:
    _check_target(policy, hack.user, hack.target)
    _check_duplicates_and_rate_limits(hack)
    _check_languages(hack)
    start_hack(hack)
    return hack


def _check_target(policy: HackPolicy, user: User, target: Submission) -> None:
    if denial_reason := policy.get_denial_reason(user):
        raise PermissionDenied(denial_reason)
    if not policy.list_targets(user).filter(pk=target.pk).exists():
        raise PermissionDenied(_("This solution can no longer be hacked."))


def _check_duplicates_and_rate_limits(hack: Hack) -> None:
    """An input equal to a hidden test is accepted, because a rejection would reveal the test."""
    own_hacks = Hack.objects.filter(user=hack.user)
    duplicates = own_hacks.filter(
        target=hack.target, content_digest=hack.content_digest, fingerprint=hack.fingerprint
    )
    if duplicates.exclude(
        outcome__in=[*Hack.TARGET_FAILED_OUTCOMES, Hack.Outcome.INTERNAL_ERROR]
    ).exists():
        raise ValidationError(_("You have already submitted this hack against this solution."))
    if retry_after_s := get_retry_after_s(
        hack.user, own_hacks, time_field="created_at", per_minute=MAX_HACKS_PER_MINUTE
    ):
        message = _("Too many hacks. Try again in %(seconds)s s.")
        raise RateLimitError(message % {"seconds": retry_after_s}, retry_after_s)
    if is_setter(hack.user):
        return
    if own_hacks.filter(outcome=Hack.Outcome.PENDING).count() >= MAX_PENDING_HACKS:
        raise RateLimitError(_("Wait until one of your hacks has been judged."), 10)
    if (
        own_hacks.filter(created_at__gt=timezone.now() - timedelta(days=1)).count()
        >= MAX_HACKS_PER_DAY
    ):
        message = _("You have reached the limit of %(count)s hacks per day.")
        raise RateLimitError(message % {"count": MAX_HACKS_PER_DAY}, 3600)


def _check_languages(hack: Hack) -> None:
    assert hack.problem.version is not None
    plan = hack.problem.version.plan
    required_languages = {get_step_language(step, hack, plan) for step in list_steps(hack, plan)}
    if not required_languages.issubset(get_available_language_keys()):
        raise ValidationError(_("A language that this hack needs is unavailable. Try again later."))
