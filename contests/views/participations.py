from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from common.views import get_client_ip, report_errors
from contests.services.participations import (
    finish_participation,
    register_participant,
    start_participation,
    start_virtual_participation,
)
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view


@require_POST
@activity_view()
def enter_activity(view_context: ActivityViewContext) -> HttpResponse:
    request, activity, user = view_context.request, view_context.activity, view_context.user
    with report_errors(request):
        if "virtual" in request.POST:
            start_virtual_participation(activity, user)
        elif "start" in request.POST:
            start_participation(activity, user, ip_address=get_client_ip(request))
        else:
            register_participant(activity, user, request.POST.get("code", ""))
    return redirect(activity)


@require_POST
@activity_view()
def finish_activity(view_context: ActivityViewContext) -> HttpResponse:
    if view_context.participation and view_context.participation.started_at:
        finish_participation(view_context.participation)
    return redirect(view_context.activity)
