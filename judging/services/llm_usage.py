"""Records LLM calls and enforces each student's quotas."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import connection, transaction
from django.db.models import Count, F, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.policies import is_setter
from common.rate_limits import RateLimitError
from judging.evaluation.budget import LlmBudget
from judging.evaluation.gateway import LlmGateway, LlmProvider, LlmUsage
from judging.models import Judgement, LlmCall, Submission
from problems.models import LlmSettings

QUOTA_RETRY_AFTER_S = 3600


def check_llm_quota(user: User, settings: LlmSettings) -> None:
    """Raise RateLimitError if `user` has reached a monthly or daily limit. 0 means no limit."""
    if is_setter(user):
        return
    now = timezone.localtime(timezone=timezone.get_default_timezone())  # not the user's time zone
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    monthly_message = _("You have used up your LLM quota for the month.")
    daily_message = _("You have used up your LLM quota for the day.")
    for message, period_start, max_calls, max_tokens in (
        (monthly_message, today.replace(day=1), settings.monthly_calls, settings.monthly_tokens),
        (daily_message, today, settings.daily_calls, settings.daily_tokens),
    ):
        usage = LlmCall.objects.filter(user=user, created_at__gte=period_start).aggregate(
            calls=Count("pk"), tokens=Sum(F("prompt_tokens") + F("completion_tokens"), default=0)
        )
        if 0 < max_calls <= usage["calls"] or 0 < max_tokens <= usage["tokens"]:
            raise RateLimitError(message, QUOTA_RETRY_AFTER_S)


def build_llm_gateway(judgement: Judgement, settings: LlmSettings) -> LlmGateway:
    submission = judgement.submission
    evaluation = submission.problem.evaluation
    budget = LlmBudget(
        max_calls=min(evaluation.llm_max_calls or settings.max_calls, settings.max_calls),
        max_tokens=min(evaluation.llm_max_tokens or settings.max_tokens, settings.max_tokens),
    )
    environment = {
        "NOJ_SUBMISSION_ID": str(submission.uuid),
        "NOJ_REJUDGE_SEQ": str(submission.judgements.filter(pk__lt=judgement.pk).count()),
    }
    # The student did not request a rejudge, so it counts toward no quota.
    charged_user = None if judgement.is_rejudge else submission.user
    provider = LlmProvider(settings.base_url, settings.model, settings.api_key)
    record_call = partial(_record_llm_call, submission, charged_user, settings)
    return LlmGateway(provider, budget, environment, record_call)


@contextmanager
def _record_llm_call(
    submission: Submission, charged_user: User | None, settings: LlmSettings, usage: LlmUsage
) -> Iterator[None]:
    """Insert the estimate before the call and correct it afterward, so concurrent calls see it."""
    try:
        with transaction.atomic():
            if charged_user:
                check_llm_quota(charged_user, settings)
            call = LlmCall.objects.create(
                user=charged_user, submission=submission, model=settings.model, **vars(usage)
            )
        yield
        LlmCall.objects.filter(pk=call.pk).update(**vars(usage))
    finally:
        connection.close()  # each call runs in its own thread
