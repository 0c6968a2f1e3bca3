from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from neuro_oj import urls


def bare_view(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok")


@login_required
def plain_page(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")


urlpatterns = [path("bench/bare/", bare_view), path("bench/plain/", plain_page), *urls.urlpatterns]
