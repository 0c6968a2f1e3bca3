"""The target list and the hack form, which practice and contests share."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.selectors.users import get_authenticated_user
from accounts.selectors.visible_names import build_name_expression
from common.pagination import get_page
from common.rate_limits import RateLimitError
from hacks.forms import HackForm
from hacks.models import MAX_INPUT_BYTES, Hack, HackQuerySet
from hacks.policies.access import HackPolicy
from judging.engine.languages import LANGUAGES
from judging.models import Judgement
from problems.packages.limits import format_size

MAX_NAME_CHARS = 150


def build_hack_list_context(request: HttpRequest, hacks: HackQuerySet) -> dict[str, Any]:
    """`hacks` must already be filtered by `visible_to`."""
    if "mine" in request.GET:
        hacks = hacks.filter(Q(user=request.user.pk) | Q(target__user=request.user.pk))
    if (outcome := request.GET.get("outcome")) in Hack.Outcome.values:
        hacks = hacks.filter(outcome=outcome)
    return {"page": get_page(request, hacks.for_lists()), "outcomes": Hack.Outcome.choices}


def render_target_list(
    request: HttpRequest, policy: HackPolicy, base_context: dict[str, Any]
) -> HttpResponse:
    context = base_context | {"denial_reason": policy.get_denial_reason(request.user)}
    if not context["denial_reason"]:
        targets = policy.list_targets(get_authenticated_user(request)).select_related(
            "user", "judgement"
        )
        if name := request.GET.get("who", "").strip().replace("\0", "")[:MAX_NAME_CHARS]:
            targets = targets.alias(name=build_name_expression(request.user, "user"))
            targets = targets.filter(Q(name__icontains=name) | Q(user__public_name__icontains=name))
        large_fields = (f"judgement__{name}" for name in Judgement.LARGE_FIELDS)
        page = context["page"] = get_page(request, targets.defer("code", *large_fields))
        unsuccessful_hacks = Hack.objects.filter(
            target__in=[target.pk for target in page], outcome=Hack.Outcome.UNSUCCESSFUL
        )
        counts = dict(unsuccessful_hacks.order_by().values_list("target").annotate(Count("pk")))
        context["rows"] = [(target, counts.get(target.pk, 0)) for target in page]
    return render(request, "hacks/target_list.html", context)


def render_target_detail(
    request: HttpRequest, policy: HackPolicy, submission_id: int, base_context: dict[str, Any]
) -> HttpResponse:
    if denial_reason := policy.get_denial_reason(request.user):
        raise PermissionDenied(denial_reason)
    user = get_authenticated_user(request)
    if (target := policy.list_targets(user).filter(pk=submission_id).first()) is None:
        messages.error(request, _("This solution can no longer be hacked."))
        return redirect(base_context["targets_url"])
    form = HackForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    status = 400 if form.is_bound else 200
    if form.is_valid():
        try:
            return redirect(form.create_hack(policy, user, target))
        except ValidationError as error:
            form.add_error(None, error)
        except RateLimitError as error:
            form.add_error(None, str(error))
            status = 429
    context = {
        "target": target,
        "language": LANGUAGES.get(target.language),
        "form": form,
        "max_input_size": format_size(MAX_INPUT_BYTES),
    }
    return render(request, "hacks/target_detail.html", base_context | context, status=status)
