"""Handles the action buttons of a post and of a whole discussion."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common.rate_limits import RateLimitError
from common.views import report_errors
from discussion.forms import MAX_MUTE_DAYS, PostActionForm
from discussion.models import MAX_REASON_CHARS, Post
from discussion.policies.access import DiscussionPolicy
from discussion.services.moderation import (
    FIELD_UPDATES_BY_ACTION,
    close_reports,
    hide_posts,
    mute_author,
    set_discussion_locked,
    unmute_author,
    update_post_flags,
)
from discussion.services.posts import delete_post, report_post
from discussion.services.rate_limits import consume_action_quota
from discussion.views.decorators import discussion_view


@require_POST
@discussion_view
def post_action(request: HttpRequest, policy: DiscussionPolicy, post: Post) -> HttpResponse:
    success_messages = {
        "report": _("Your report was sent to the moderators."),
        "delete": _("Your post was deleted."),
    }
    try:
        with report_errors(request, success_messages.get(request.POST.get("action", ""), "")):
            consume_action_quota(policy.user)
            _apply_action(policy, post, **_clean_action_form(request))
    except RateLimitError as error:
        messages.error(request, str(error))
    for target in (post, post.root_post):
        if policy.get_visible_posts().filter(pk=target.pk).exists():
            return redirect(target)
    return redirect("thread-list", policy.problem.display_id)


def _clean_action_form(request: HttpRequest) -> dict[str, Any]:
    form = PostActionForm(request.POST)
    if not form.is_valid():
        message = _(
            "The reason can have at most %(chars)s characters, "
            "and a mute must last from 1 to %(days)s days."
        )
        raise ValidationError(message % {"chars": MAX_REASON_CHARS, "days": MAX_MUTE_DAYS})
    return form.cleaned_data


def _apply_action(
    policy: DiscussionPolicy, post: Post, *, action: str, reason: str, days: int | None
) -> None:
    posts, moderator = Post.objects.filter(pk=post.pk), policy.user
    match action:
        case "delete":
            delete_post(policy, post)
        case "report":
            report_post(policy, post, reason=reason)
        case _ if not policy.is_moderator:
            raise PermissionDenied(_("Only the problem's editors can moderate its discussion."))
        case "hide":
            hide_posts(posts, moderator=moderator, reason=reason)
        case "dismiss":
            close_reports(posts, moderator=moderator)
        case "mute" | "mute-everywhere":
            is_site_wide = action != "mute"
            mute_author(
                post, moderator=moderator, days=days or 1, reason=reason, is_site_wide=is_site_wide
            )
        case "unmute":
            unmute_author(post, moderator=moderator)
        case _ if action in FIELD_UPDATES_BY_ACTION:
            update_post_flags(posts, action, moderator=moderator)
        case _:
            raise ValidationError(_("Unknown action."))


@require_POST
@discussion_view
def discussion_lock(request: HttpRequest, policy: DiscussionPolicy) -> HttpResponse:
    with report_errors(request):
        is_locked = request.POST.get("action") == "lock"
        set_discussion_locked(policy.problem, is_locked, moderator=policy.user)
    return redirect("thread-list", policy.problem.display_id)
