"""Resolves the problem or post of a discussion view, and blocks access while it is closed."""

from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.selectors.users import get_authenticated_user
from common.types import View
from discussion.models import MAX_POST_CHARS, Post
from discussion.policies.access import DiscussionPolicy
from problems.selectors.problems import get_visible_problem

require_safe_or_post = require_http_methods(["GET", "HEAD", "POST"])


def discussion_view(view: View) -> View:
    """Call `view` with a `DiscussionPolicy`, and with the post if the URL has its `uuid`.

    Sign-in is required. Otherwise a user who has not started an exam could sign out and identify
    its problems by which discussions are closed.
    """

    @wraps(view)
    @never_cache
    @login_required
    def wrapper(
        request: HttpRequest, reference: str = "", uuid: UUID | None = None
    ) -> HttpResponseBase:
        if uuid:
            problem_uuids = Post.objects.filter(uuid=uuid).values_list("problem__uuid", flat=True)
            reference = str(problem_uuids.first() or "")
        policy = DiscussionPolicy(
            get_authenticated_user(request), get_visible_problem(request.user, reference)
        )
        if policy.is_closed:
            unsaved_text = request.POST.get("text", "")[: 2 * MAX_POST_CHARS]
            status = 403 if request.method == "POST" else 200
            return render_discussion_page(
                request, policy, "discussion/closed.html", status=status, unsaved_text=unsaved_text
            )
        if uuid is None:
            return view(request, policy)
        posts = policy.get_visible_posts().select_related("thread", "author")
        return view(request, policy, get_object_or_404(posts, uuid=uuid))

    return wrapper


def render_discussion_page(
    request: HttpRequest,
    policy: DiscussionPolicy,
    template_name: str,
    *,
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    context |= {
        "problem": policy.problem,
        "policy": policy,
        "can_edit": policy.user.is_staff and policy.is_moderator,
        "tab": "editorial" if "/editorial/" in request.path else "discussion",
    }
    return render(request, template_name, context, status=status)
