from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.forms import PublicNameForm
from accounts.selectors.users import get_authenticated_user


@login_required
@never_cache
def edit_public_name(request: HttpRequest) -> HttpResponse:
    user = get_authenticated_user(request)
    if not user.has_private_username:
        return redirect(user)
    data = request.POST if request.method == "POST" else None
    form = PublicNameForm(data, initial={"public_name": user.public_name})
    if form.is_valid():
        try:
            form.save(user)
        except ValidationError as error:
            form.add_error("public_name", error)
        else:
            messages.success(request, _("Your public name was saved."))
            return redirect(user)
    return render(request, "account/public_name.html", {"form": form})
