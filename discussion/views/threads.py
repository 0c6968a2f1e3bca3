"""Lists threads, displays one, and creates and edits posts."""

from collections.abc import Callable

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import mark_safe

from common.pagination import PrimaryKeyPaginator, fetch_in_order
from common.rate_limits import RateLimitError
from discussion.forms import PostForm
from discussion.models import Post
from discussion.policies.access import DiscussionPolicy
from discussion.policies.activities import is_in_running_activity
from discussion.rendering import render_post
from discussion.selectors import build_post_cards
from discussion.services.posts import create_post, update_post
from discussion.services.rate_limits import consume_action_quota
from discussion.views.decorators import (
    discussion_view,
    render_discussion_page,
    require_safe_or_post,
)

POSTS_PER_PAGE = 20


@require_safe_or_post
@discussion_view
def thread_list(request: HttpRequest, policy: DiscussionPolicy) -> HttpResponse:
    if request.method == "POST":
        return _handle_post_form(
            request, policy, lambda **fields: create_post(policy, None, **fields)
        )
    page, posts = _paginate_posts(request, policy.get_visible_threads())
    return render_discussion_page(
        request,
        policy,
        "discussion/thread_list.html",
        page=page,
        cards=build_post_cards(policy, posts),
        form=PostForm(),
        posting_error=policy.get_posting_error(),
        is_closed_to_others=policy.is_moderator and is_in_running_activity(policy.problem),
    )


@require_safe_or_post
@discussion_view
def post_detail(request: HttpRequest, policy: DiscussionPolicy, post: Post) -> HttpResponse:
    """Display a thread. The URL of a reply redirects to its page and anchor in the thread."""
    if request.method == "POST":
        return _handle_post_form(
            request, policy, lambda **fields: create_post(policy, post.root_post, **fields)
        )
    if post.thread:
        reply_index = policy.get_visible_replies(post.thread).filter(pk__lt=post.pk).count()
        page_number = reply_index // POSTS_PER_PAGE + 1
        return redirect(f"{post.thread.get_absolute_url()}?page={page_number}#post-{post.uuid}")
    page, replies = _paginate_posts(request, policy.get_visible_replies(post))
    for reply in replies:
        reply.thread = post
    root_card, *cards = build_post_cards(policy, [post, *replies])
    return render_discussion_page(
        request,
        policy,
        "discussion/thread_detail.html",
        page=page,
        root_card=root_card,
        cards=cards,
        form=PostForm(),
        posting_error=policy.get_posting_error(post),
    )


@require_safe_or_post
@discussion_view
def post_edit(request: HttpRequest, policy: DiscussionPolicy, post: Post) -> HttpResponse:
    def save_post(*, text: str, is_spoiler: bool) -> Post:
        update_post(policy, post, text=text, is_spoiler=is_spoiler)
        return post

    if not policy.is_author(post):
        raise PermissionDenied
    return _handle_post_form(request, policy, save_post, post)


def _paginate_posts(request: HttpRequest, posts: QuerySet[Post]) -> tuple[Page[int], list[Post]]:
    page = PrimaryKeyPaginator(posts, POSTS_PER_PAGE).get_page(request.GET.get("page"))
    return page, fetch_in_order(page, Post.objects.select_related("author"))


def _handle_post_form(
    request: HttpRequest,
    policy: DiscussionPolicy,
    save_post: Callable[..., Post],
    edited_post: Post | None = None,
) -> HttpResponse:
    """Save or preview the post. After any error, the form is displayed again with its text."""
    initial = (
        {"text": edited_post.text, "is_spoiler": edited_post.is_spoiler} if edited_post else {}
    )
    form = PostForm(request.POST if request.method == "POST" else None, initial=initial)
    form.fields["is_spoiler"].disabled = bool(edited_post and edited_post.is_spoiler)
    preview, has_redactions, status = "", False, 400 if form.errors else 200
    retry_after_s = 0
    if form.is_valid():
        try:
            consume_action_quota(policy.user)
            if "preview" not in request.POST:
                return redirect(save_post(**form.cleaned_data))
            rendered = render_post(form.cleaned_data["text"])
            preview, has_redactions = mark_safe(rendered.html), bool(rendered.redacted_html)
        except RateLimitError as error:
            form.add_error("text", str(error))
            status, retry_after_s = 429, error.retry_after_s
        except ValidationError as error:
            form.add_error("text", error)
            status = 400
    response = render_discussion_page(
        request,
        policy,
        "discussion/post_edit.html",
        status=status,
        form=form,
        edited_post=edited_post,
        preview=preview,
        has_redactions=has_redactions,
    )
    if retry_after_s:
        response["Retry-After"] = retry_after_s
    return response
