"""Helpers for the problem editor's tabs, including the tabs that other apps add."""

from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from common.admin.object_tabs import ObjectPages
from common.diagnostics import PackageError
from common.types import View
from problems.models import Problem
from problems.policies import check_is_local

EDITOR_PAGES = ObjectPages("admin:problems_problem", context_name="problem")


def require_local_problem(view: View) -> View:
    """Redirect to the change form, with an error, if the view's problem is a remote problem."""

    @wraps(view)
    def call_view(request: HttpRequest, problem: Problem, **kwargs: Any) -> HttpResponseBase:
        try:
            check_is_local(problem)
        except PackageError as error:
            messages.error(request, str(error))
            return redirect(EDITOR_PAGES.get_url("change", problem))
        return view(request, problem, **kwargs)

    return call_view
