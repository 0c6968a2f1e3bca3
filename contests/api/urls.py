from django.urls import path

from contests.api import views

# The URL paths are public and stay, although `contests` covers every kind of activity.
urlpatterns = [
    path("contests", views.ContestListView.as_view()),
    path("contests/<uuid:uuid>", views.ContestDetailView.as_view(), name="api-contest"),
    path("contests/<uuid:uuid>/enter", views.ContestEnterView.as_view(), name="api-contest-enter"),
    path(
        "contests/<uuid:uuid>/submit", views.ContestSubmitView.as_view(), name="api-contest-submit"
    ),
    path("contests/<uuid:uuid>/scoreboard", views.ScoreboardView.as_view()),
]
