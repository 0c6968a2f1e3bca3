from django.urls import path

from . import views

# The URL paths are public and stay, although the code calls a self-test a test run.
urlpatterns = [
    path("languages", views.LanguageListView.as_view(), name="api-language-list"),
    path(
        "problems/<str:id>/self-test", views.TestRunCreateView.as_view(), name="api-test-run-create"
    ),
    path("self-tests/<uuid:id>", views.TestRunDetailView.as_view(), name="api-test-run-detail"),
    path("submissions", views.SubmissionListView.as_view()),
    path(
        "submissions/<uuid:id>", views.SubmissionDetailView.as_view(), name="api-submission-detail"
    ),
    path(
        "submissions/<uuid:id>/status",
        views.SubmissionStatusView.as_view(),
        name="api-submission-status",
    ),
]
