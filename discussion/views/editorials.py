"""Displays and edits a problem's editorial."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from common.rate_limits import RateLimitError
from discussion.exceptions import EditConflictError
from discussion.forms import EditorialForm
from discussion.policies.access import DiscussionPolicy
from discussion.rendering import render_text
from discussion.selectors import get_editorial
from discussion.services.editorials import save_editorial, unpublish_editorial
from discussion.services.rate_limits import consume_action_quota
from discussion.views.decorators import (
    discussion_view,
    render_discussion_page,
    require_safe_or_post,
)


@require_safe
@discussion_view
def editorial_detail(request: HttpRequest, policy: DiscussionPolicy) -> HttpResponse:
    editorial = get_editorial(policy.problem)
    return render_discussion_page(
        request,
        policy,
        "discussion/editorial_detail.html",
        editorial=editorial,
        html=policy.get_editorial_html(editorial),
    )


@require_safe_or_post
@discussion_view
def editorial_edit(request: HttpRequest, policy: DiscussionPolicy) -> HttpResponse:
    if not policy.is_moderator:
        raise PermissionDenied
    problem, action = policy.problem, request.POST.get("action")
    if action == "unpublish":
        unpublish_editorial(problem)
        return redirect("editorial-detail", problem.display_id)
    editorial = get_editorial(problem)
    initial = {
        "text": editorial.draft,
        "is_spoiler": editorial.is_spoiler,
        "revision": editorial.revision,
    }
    data = request.POST.copy()
    form, preview = EditorialForm(data or None, initial=initial), ""
    if form.is_valid():
        try:
            consume_action_quota(policy.user)
            if action in ("save", "publish"):
                save_editorial(problem, **form.cleaned_data, publish=action == "publish")
                if action == "publish":
                    return redirect("editorial-detail", problem.display_id)
                messages.success(request, _("The draft was saved."))
                return redirect(request.path)
            preview = mark_safe(render_text(form.cleaned_data["text"]))
        except RateLimitError as error:
            form.add_error("text", str(error))
        except ValidationError as error:
            form.add_error("text", error)
            if isinstance(error, EditConflictError):  # the next save overwrites
                data["revision"] = str(editorial.revision)
    status = 400 if form.errors else 200
    return render_discussion_page(
        request, policy, "discussion/editorial_edit.html", status=status, form=form, preview=preview
    )
