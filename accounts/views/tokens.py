"""The pages on which a user lists, creates and revokes API tokens."""

from datetime import timedelta

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from accounts.forms import TokenForm
from accounts.selectors.users import get_authenticated_user
from accounts.services.tokens import create_named_token


@login_required
@never_cache
def list_tokens(request: HttpRequest) -> HttpResponse:
    tokens = AuthToken.objects.filter(user=request.user).exclude(expiry__lt=timezone.now())
    context = {"tokens": tokens.select_related("name").order_by("-created")}
    return render(request, "account/token_list.html", context)


@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
@never_cache
def create_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if form.is_valid():
        name, lifetime = form.cleaned_data["name"], timedelta(days=form.cleaned_data["days"])
        try:
            secret = create_named_token(get_authenticated_user(request), name, lifetime)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return render(request, "account/token_created.html", {"secret": secret})
    return render(request, "account/token_form.html", {"form": form})


@login_required
@require_POST
def revoke_tokens(request: HttpRequest) -> HttpResponse:
    tokens = AuthToken.objects.filter(user=request.user)
    if "all" in request.POST:
        message = _("All your tokens were revoked.")
    else:
        tokens = tokens.filter(token_key=request.POST.get("key"))
        message = _("The token was revoked.")
    tokens.delete()
    messages.success(request, message)
    return redirect("account_tokens")
