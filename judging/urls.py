from django.urls import path

from .views import rankings, submissions

urlpatterns = [
    path("problems/<str:reference>/submit/", submissions.submit_solution, name="submission-create"),
    path(
        "problems/<str:reference>/fastest/",
        rankings.fastest_solution_list,
        name="problem-fastest-solutions",
    ),
    path("submissions/", submissions.submission_list, name="submission-list"),
    path("submissions/<uuid:uuid>/", submissions.submission_detail, name="submission-detail"),
    path(
        "submissions/<uuid:uuid>/result/", submissions.submission_result, name="submission-result"
    ),
    path(
        "submissions/<uuid:uuid>/artifact/",
        submissions.download_artifact,
        name="submission-artifact",
    ),
    path("ranking/", rankings.user_ranking, name="user-ranking"),
]
