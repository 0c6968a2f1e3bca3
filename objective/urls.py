from django.urls import path

from . import views

urlpatterns = [
    path("problems/<str:reference>/start/", views.attempt_start, name="attempt-start"),
]
